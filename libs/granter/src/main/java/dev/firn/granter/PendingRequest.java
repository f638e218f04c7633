package dev.firn.granter;

import dev.firn.granter.store.Holder;
import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.Request;
import dev.firn.model.settings.Settings;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A pod's request for a grant or a check-in, while it waits for its reply. The first answer stands. */
record PendingRequest(
        Holder holder, Request.OfHolder request, long arrivedAtMonotonicMs, CompletableFuture<Reply> reply) {
    void answer(Reply answer) {
        reply.complete(answer);
    }

    boolean isOpen() {
        return !reply.isDone();
    }

    /** Refuses the open claims that these settings do not allow, and returns the rest. */
    static List<PendingRequest> admit(List<PendingRequest> claims, Settings settings) {
        for (PendingRequest claim : claims) {
            ResourceKey resource = claim.request.resource();
            String namespace = claim.holder.pod().namespace();
            if (!namespace.equals(resource.namespace())
                    && !settings.common().allowedNamespaces().contains(namespace)) {
                claim.answer(Reason.NamespaceNotAllowed.because(
                        "%s does not allow pods of namespace %s. Add %s to its spec.allowedNamespaces."
                                .formatted(resource, namespace, namespace)));
            }
        }
        return claims.stream().filter(PendingRequest::isOpen).toList();
    }
}

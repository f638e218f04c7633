package dev.firn.granter;

import dev.firn.granter.store.Holder;
import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.Request;
import dev.firn.model.settings.Settings;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A pod's request for a grant or a check-in, while it waits for its reply. Only its first answer counts. */
record PendingRequest(
        Holder holder, Request.OfHolder request, long arrivedAtMonotonicMs, CompletableFuture<Reply> reply) {
    void answer(Reply answer) {
        reply.complete(answer);
    }

    /** The grant that is asked for. The request must be for one. */
    Request.Grant grant() {
        return request instanceof Request.OrderedGrant ordered ? ordered.grant() : (Request.Grant) request;
    }

    boolean isOpen() {
        return !reply.isDone();
    }

    /** Refuses the open requests from namespaces that these settings do not allow, and returns the rest. */
    static List<PendingRequest> admit(List<PendingRequest> requests, Settings settings) {
        for (PendingRequest pending : requests) {
            ResourceKey resource = pending.request.resource();
            String namespace = pending.holder.pod().namespace();
            if (!namespace.equals(resource.namespace())
                    && !settings.common().allowedNamespaces().contains(namespace)) {
                pending.answer(Reason.NamespaceNotAllowed.because(
                        "%s does not allow pods of namespace %s. Add %s to its spec.allowedNamespaces."
                                .formatted(resource, namespace, namespace)));
            }
        }
        return requests.stream().filter(PendingRequest::isOpen).toList();
    }
}

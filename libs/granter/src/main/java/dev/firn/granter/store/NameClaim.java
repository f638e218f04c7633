package dev.firn.granter.store;

import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.Reply;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;

/**
 * One resource's claim to a name in its namespace, as its own name or as an alias.
 *
 * @param adopted whether its ledger has the name already. Such a claim beats an older resource's, since a name that
 *     moved would draw from another resource, and could repeat IDs.
 */
public record NameClaim(ResourceKey resource, long createdAtMs, boolean adopted) {
    /** Why this resource may not have the name, given all claims to it. */
    public static Optional<Refusal> objection(String name, ResourceKey resource, List<NameClaim> claims) {
        return claims.stream()
                .min(Comparator.comparing((NameClaim it) -> !it.adopted)
                        .thenComparing(NameClaim::createdAtMs)
                        .thenComparing(it -> it.resource.name()))
                .filter(winner -> !winner.resource.equals(resource))
                .map(winner -> Reason.NameTaken.because(
                        "%s had the name %s first, and resources and aliases share their names: rename this one, or drop the alias"
                                .formatted(winner.resource, name)));
    }

    /** The resource that serves the name. In doubt there is none. */
    public static Reply resolve(
            String namespace, String name, List<NameClaim> claims, ToLongFunction<ResourceKey> floors) {
        List<ResourceKey> serving = claims.stream()
                .filter(NameClaim::adopted)
                .map(NameClaim::resource)
                .distinct()
                .toList();
        if (serving.size() > 1) {
            return Reason.NameTaken.because(
                    "%s all have the name %s. Drop it from the aliases of all but one.".formatted(serving, name));
        }
        return serving.isEmpty()
                ? Reason.UnknownName.because(
                        "Namespace %s has no working IdGenerator or SegmentPool with the name or alias \"%s\". Create one, or correct the name."
                                .formatted(namespace, name))
                : new Reply.Found(serving.get(0), floors.applyAsLong(serving.get(0)));
    }
}

package dev.firn.granter.store;

import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Reply;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;

/**
 * One resource's claim to a name in its namespace, as its own name or as an alias.
 *
 * @param adopted whether the resource's ledger already serves the name. An adopted claim beats that of an older
 *     resource, because callers of a name that moved would draw from another ledger and could repeat IDs.
 */
public record NameClaim(ResourceKey resource, long createdAtMs, boolean adopted) {
    /** Picks the claim that owns the name: an adopted one, else the oldest, else the first by resource name. */
    public static Optional<NameClaim> winner(List<NameClaim> claims) {
        return claims.stream()
                .min(Comparator.comparing((NameClaim it) -> !it.adopted)
                        .thenComparing(NameClaim::createdAtMs)
                        .thenComparing(it -> it.resource.name()));
    }

    /** Finds the one resource whose ledger serves the name, and refuses if there is none or more than one. */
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

package dev.firn.granter.ledger;

import static java.util.Objects.requireNonNull;

import dev.firn.granter.store.Declaration;
import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.NameClaim;
import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Refusal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/**
 * Decides which resource owns each name. Within a namespace, resources and aliases share one set of names. The operator
 * fills a registry from the cluster, and {@code firn dev} fills one from its manifests. Not thread-safe.
 */
public final class NameRegistry {
    /** A name that a resource wants, and the other resource that owns it. */
    public record Conflict(String name, ResourceKey owner) {
        public Refusal refusal() {
            return Reason.NameTaken.because(
                    "%s had the name %s first, and resources and aliases share their names: rename this one, or drop the alias"
                            .formatted(owner, name));
        }
    }

    private record Name(String namespace, String name) {}

    /**
     * What is known of one resource's names.
     *
     * @param names those that its declarations want or that its ledger serves
     * @param adopted those that its ledger serves
     * @param createdAtMs empty once the resource is deleted, which withdraws its claims
     */
    private record Claimant(Set<String> names, Set<String> adopted, OptionalLong createdAtMs) {
        static final Claimant NONE = new Claimant(Set.of(), Set.of(), OptionalLong.empty());
    }

    private final Map<ResourceKey, Claimant> claimants = new HashMap<>();
    private final Map<Name, Set<ResourceKey>> byName = new HashMap<>();

    /** Replaces a resource's claims, and returns the other resources that want a name which it has now given up. */
    public Set<ResourceKey> put(ResourceKey resource, Collection<Declaration> declarations, Optional<Ledger> ledger) {
        Set<String> adopted = ledger.filter(Ledger::declared)
                .map(it -> NameHandover.names(resource, it.allocation().settings()))
                .orElse(Set.of());
        Set<String> names = new HashSet<>(adopted);
        declarations.forEach(declaration -> names.addAll(wantedNames(resource, declaration)));

        Set<ResourceKey> rivals = new HashSet<>();
        for (String name : claimants.getOrDefault(resource, Claimant.NONE).names) {
            if (!names.contains(name)) {
                rivals.addAll(release(resource, new Name(resource.namespace(), name)));
            }
        }
        names.forEach(name -> byName.computeIfAbsent(new Name(resource.namespace(), name), key -> new HashSet<>())
                .add(resource));
        OptionalLong createdAtMs =
                declarations.stream().mapToLong(Declaration::createdAtMs).min();
        claimants.put(resource, new Claimant(Set.copyOf(names), Set.copyOf(adopted), createdAtMs));
        claimants.remove(resource, Claimant.NONE);
        return rivals;
    }

    /** Finds the first name that the declaration wants and another resource owns. It need not have been put. */
    public Optional<Conflict> findConflict(ResourceKey resource, Declaration declaration) {
        for (String name : wantedNames(resource, declaration)) {
            List<NameClaim> claims = new ArrayList<>(claims(resource.namespace(), name));
            claims.add(new NameClaim(resource, declaration.createdAtMs(), false));
            ResourceKey owner = NameClaim.winner(claims).orElseThrow().resource();
            if (!owner.equals(resource)) {
                return Optional.of(new Conflict(name, owner));
            }
        }
        return Optional.empty();
    }

    public List<NameClaim> claims(String namespace, String name) {
        List<NameClaim> claims = new ArrayList<>();
        for (ResourceKey resource : byName.getOrDefault(new Name(namespace, name), Set.of())) {
            Claimant claimant = requireNonNull(claimants.get(resource));
            claimant.createdAtMs.ifPresent(
                    createdAtMs -> claims.add(new NameClaim(resource, createdAtMs, claimant.adopted.contains(name))));
        }
        return claims;
    }

    /** Returns the resources that still want the name. */
    private Set<ResourceKey> release(ResourceKey resource, Name name) {
        Set<ResourceKey> rest = requireNonNull(byName.get(name));
        rest.remove(resource);
        byName.remove(name, Set.of());
        return rest;
    }

    /** A resource with an invalid spec claims its own name, but no alias. */
    private static Set<String> wantedNames(ResourceKey resource, Declaration declaration) {
        return declaration
                .settings()
                .map(it -> NameHandover.names(resource, it))
                .orElse(Set.of(resource.name()));
    }
}

package dev.firn.sidecar.dispense;

import dev.firn.issuer.allocator.IdAllocator;
import dev.firn.model.Bindings;
import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.RefusedException;
import dev.firn.model.protocol.Reply;
import io.vertx.core.Future;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A pod's dispensers. Names of one resource share a dispenser, so that their IDs rise together. */
public final class AllocatorRegistry {
    /** Keeps the error short, since thousands of connections may each hold one unsent. */
    private static final int MAX_NAMES_LISTED = 16;

    private final boolean wildcard;
    private final NameCache shelf;
    private final NameResolver lookups;
    private final Map<String, RequestQueue> byName = new LinkedHashMap<>();
    private final Map<ResourceKey, RequestQueue> byResource = new LinkedHashMap<>();
    private final List<RequestQueue> listed;

    /** A name never changes its meaning while the pod lives, since another resource could repeat its IDs. */
    private final Map<String, ResourceKey> learnt = new LinkedHashMap<>();

    private boolean stopping;

    public AllocatorRegistry(Bindings bindings, NameCache shelf, NameResolver lookups) {
        this.wildcard = bindings.wildcard();
        this.shelf = shelf;
        this.lookups = lookups;
        bindings.byName().forEach(this::bind);
        this.listed = List.copyOf(byResource.values());
        shelf.learnt().forEach((name, resource) -> {
            if (!byName.containsKey(name) && mayUse(resource)) {
                learnt.put(name, resource);
                bind(name, resource);
            }
        });
    }

    /** On null, {@link #find} it. */
    public @Nullable RequestQueue known(String name) {
        return byName.get(name);
    }

    /** Also learns of new aliases and, under a wildcard, of new resources. Fails with a {@link RefusedException}. */
    public Future<RequestQueue> find(String name) {
        RequestQueue known = known(name);
        if (known != null) {
            return Future.succeededFuture(known);
        }
        return Bindings.isName(name)
                ? lookups.ask(name).map(reply -> learn(name, reply))
                : Future.failedFuture(unknown(name));
    }

    public boolean hasWildcard() {
        return wildcard;
    }

    public Map<String, RequestQueue> byName() {
        return Collections.unmodifiableMap(byName);
    }

    public Collection<RequestQueue> queues() {
        return Collections.unmodifiableCollection(byResource.values());
    }

    /** Why some listed name has no IDs now. */
    public Optional<Refusal> shortage() {
        return firstShortage(listed.stream());
    }

    /** Why some listed name has never had IDs. */
    public Optional<Refusal> startupShortage() {
        return firstShortage(listed.stream().filter(queue -> !queue.hasStarted()));
    }

    /** Call it once a second. One timer serves them all, so that an idle sidecar wakes no more often. */
    public void upkeep() {
        List.copyOf(queues()).forEach(RequestQueue::upkeep);
    }

    public Future<?> stop() {
        stopping = true;
        return Future.join(queues().stream().map(RequestQueue::stop).toList());
    }

    private RequestQueue learn(String name, Reply reply) {
        RequestQueue known = known(name);
        if (known != null) {
            return known;
        }
        if (!(reply instanceof Reply.Found found) || !mayUse(found.resource())) {
            throw wildcard && reply instanceof Refusal refusal ? new RefusedException(refusal) : unknown(name);
        }
        if (stopping) {
            throw new RefusedException(IdAllocator.STOPPING);
        }
        boolean isNew = !byResource.containsKey(found.resource());
        if ((isNew && byResource.size() >= Bindings.MAX_NAMES) || learnt.size() == Bindings.MAX_NAMES) {
            throw new RefusedException(
                    Reason.BadRequest.because("This pod already draws under %d names. Spread them over more workloads."
                            .formatted(Bindings.MAX_NAMES)));
        }
        RequestQueue queue = bind(name, found.resource());
        queue.dropThrough(found.floor());
        learnt.put(name, found.resource());
        shelf.keep(learnt);
        return queue;
    }

    private boolean mayUse(ResourceKey resource) {
        return wildcard || byResource.containsKey(resource);
    }

    private RequestQueue bind(String name, ResourceKey resource) {
        RequestQueue queue = byResource.computeIfAbsent(resource, shelf::open);
        byName.put(name, queue);
        return queue;
    }

    private RefusedException unknown(String name) {
        String some = byName.keySet().stream()
                .limit(MAX_NAMES_LISTED)
                .collect(Collectors.joining(", ", "", byName.size() > MAX_NAMES_LISTED ? ", ..." : ""));
        return new RefusedException(Reason.UnknownName.because(
                wildcard
                        ? "\"%s\" cannot be a name: %s.".formatted(name, Bindings.NAME_REMEDY)
                        : "This pod has no name \"%s\". Use one of %s, or add it to the pod's %s annotation."
                                .formatted(name, some, Bindings.ANNOTATION)));
    }

    /** Prefers the operator's word to a request that is merely still on its way. */
    private static Optional<Refusal> firstShortage(Stream<RequestQueue> queues) {
        return queues.flatMap(queue -> queue.status().shortage().stream())
                .min(Comparator.comparing(refusal -> refusal.is(Reason.AwaitingGrant)));
    }
}

package dev.firn.issuer;

import static java.util.Objects.requireNonNull;

import dev.firn.issuer.allocator.IdAllocator;
import dev.firn.issuer.queue.QueueContext;
import dev.firn.issuer.queue.RequestQueue;
import dev.firn.issuer.transport.PendingCalls;
import dev.firn.model.Bindings;
import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.RefusedException;
import dev.firn.model.protocol.Reply;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Leads from the names that a holder draws under to each resource's {@link RequestQueue} and allocator. Names of one
 * resource share a queue, so that their IDs rise together. Only the scheduler's tasks may use it.
 */
public final class AllocatorRegistry {
    /** The most names that an error lists, since thousands of connections may each hold one error unsent. */
    private static final int MAX_NAMES_LISTED = 16;

    /** Each queue gives its release up sooner than this. */
    private static final long MAX_STOP_MS = 20_000;

    private final boolean wildcard;
    private final Function<ResourceKey, IdAllocator> allocators;
    private final NameCache nameCache;
    private final QueueContext context;
    private final NameResolver resolver;
    private final ConnectionWarmer warmer;
    private final Map<String, RequestQueue> byName = new LinkedHashMap<>();
    private final Map<ResourceKey, RequestQueue> byResource = new LinkedHashMap<>();

    /** The queues of resources that {@link #rebind} has removed. They keep their checkpoints, for a later return. */
    private final Map<ResourceKey, RequestQueue> unbound = new LinkedHashMap<>();

    /**
     * The names that were looked up. None changes its meaning while the pod lives, since another resource could repeat
     * its IDs.
     */
    private final Map<String, ResourceKey> learnt = new LinkedHashMap<>();

    private List<RequestQueue> listed;
    private boolean stopping;

    /**
     * Opens a queue for each listed name, and for each name in the cache. It sends nothing before {@link #upkeep}.
     *
     * @param allocators creates a resource's allocator, or throws {@link RefusedException} if it can keep no checkpoint
     */
    public AllocatorRegistry(
            Bindings bindings,
            Function<ResourceKey, IdAllocator> allocators,
            NameCache nameCache,
            QueueContext context) {
        this.wildcard = bindings.wildcard();
        this.allocators = allocators;
        this.nameCache = nameCache;
        this.context = context;
        this.resolver = new NameResolver(context.operator(), context.clock());
        this.warmer = new ConnectionWarmer(context);
        bindings.byName().forEach(this::bind);
        this.listed = List.copyOf(byResource.values());
        nameCache.load().forEach((name, resource) -> {
            if (!byName.containsKey(name) && mayUse(resource)) {
                learnt.put(name, resource);
                bind(name, resource);
            }
        });
    }

    /** Returns the name's queue without waiting, or null if the caller must {@link #find} it. */
    public @Nullable RequestQueue known(String name) {
        return byName.get(name);
    }

    /**
     * Finds the name's queue, at once if it is known. Otherwise it asks the operator, which may know a new alias or,
     * under a wildcard, a new resource.
     */
    public void find(String name, Consumer<RequestQueue> onFound, Consumer<Refusal> onRefusal) {
        RequestQueue known = known(name);
        if (known != null) {
            onFound.accept(known);
        } else if (!Bindings.isName(name)) {
            onRefusal.accept(unknown(name));
        } else {
            resolver.resolve(
                    name,
                    reply -> learn(name, reply)
                            .ifPresentOrElse(onRefusal, () -> onFound.accept(requireNonNull(known(name)))));
        }
    }

    /**
     * Serves these names in place of the present ones, for {@code firn dev}. Nothing may have been granted since the
     * floors were decided.
     *
     * @param floors the ID or time that each resource must stay above
     */
    public void rebind(Bindings bindings, Map<ResourceKey, Long> floors) {
        Map<String, RequestQueue> earlier = Map.copyOf(byName);
        unbound.putAll(byResource);
        byResource.clear();
        byName.clear();
        bindings.byName().forEach(this::bind);
        listed = List.copyOf(byResource.values());
        byResource.forEach((resource, queue) -> queue.dropThrough(floors.getOrDefault(resource, 0L)));
        earlier.forEach((name, queue) -> {
            if (!queue.equals(byName.get(name))) {
                // The queue's next grant could overlap the IDs of the resource that takes the name over.
                queue.refuseWaiting(Reason.AwaitingGrant.because("The names of this resource have changed. Retry."));
            }
        });
        upkeep();
    }

    /** Returns the resource's queue, or null if this holder has never drawn from it. */
    public @Nullable RequestQueue known(ResourceKey resource) {
        return byResource.get(resource);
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

    /** Says why some name in the pod's annotation has no IDs now, if so. */
    public Optional<Refusal> shortage() {
        return firstShortage(listed.stream());
    }

    /** Says why some name in the pod's annotation has never had IDs, if so. */
    public Optional<Refusal> startupShortage() {
        return firstShortage(listed.stream().filter(queue -> !queue.hasStarted()));
    }

    /**
     * Fetches what is due, and logs changes. Call it once a second. One timer serves all queues, so that an idle holder
     * wakes no more often.
     */
    public void upkeep() {
        List.copyOf(queues()).forEach(RequestQueue::upkeep);
        warmer.upkeep(queues());
    }

    /** Opens connections to the operator and keeps them open, so that {@link #stop} is quick. It is harmless at any time. */
    public void prepareToStop() {
        warmer.start();
    }

    /** Stops issuing and releases the workerIds. {@code onStopped} runs when every release is answered or given up. */
    public void stop(Runnable onStopped) {
        warmer.stop(() -> {
            stopping = true;
            PendingCalls stops = new PendingCalls();
            for (RequestQueue queue :
                    Stream.concat(queues().stream(), unbound.values().stream()).toList()) {
                stops.begin();
                queue.stop(stops::end);
            }
            stops.awaitNone(context.scheduler(), MAX_STOP_MS, onStopped);
        });
    }

    /** Binds the name to the resource that the operator found, or says why not. */
    private Optional<Refusal> learn(String name, Reply reply) {
        if (byName.containsKey(name)) {
            return Optional.empty();
        }
        if (!(reply instanceof Reply.Found found) || !mayUse(found.resource())) {
            return Optional.of(wildcard && reply instanceof Refusal refusal ? refusal : unknown(name));
        }
        if (stopping) {
            return Optional.of(IdAllocator.STOPPING);
        }
        boolean isNew = !byResource.containsKey(found.resource());
        if ((isNew && byResource.size() >= Bindings.MAX_NAMES) || learnt.size() == Bindings.MAX_NAMES) {
            return Optional.of(
                    Reason.BadRequest.because("This pod already draws under %d names. Spread them over more workloads."
                            .formatted(Bindings.MAX_NAMES)));
        }
        try {
            bind(name, found.resource()).dropThrough(found.floor());
        } catch (RefusedException noCheckpoint) {
            return Optional.of(noCheckpoint.refusal());
        }
        learnt.put(name, found.resource());
        nameCache.save(learnt);
        return Optional.empty();
    }

    private boolean mayUse(ResourceKey resource) {
        return wildcard || byResource.containsKey(resource);
    }

    private RequestQueue bind(String name, ResourceKey resource) {
        RequestQueue queue = byResource.computeIfAbsent(
                resource,
                key -> unbound.containsKey(key)
                        ? unbound.remove(key)
                        : new RequestQueue(allocators.apply(key), context));
        byName.put(name, queue);
        return queue;
    }

    private Refusal unknown(String name) {
        String some = byName.keySet().stream()
                .limit(MAX_NAMES_LISTED)
                .collect(Collectors.joining(", ", "", byName.size() > MAX_NAMES_LISTED ? ", ..." : ""));
        return Reason.UnknownName.because(
                wildcard
                        ? "\"%s\" cannot be a name: %s.".formatted(name, Bindings.NAME_REMEDY)
                        : "This pod has no name \"%s\". Use one of %s, or add it to the pod's %s annotation."
                                .formatted(name, some, Bindings.ANNOTATION));
    }

    /** Prefers a refusal from the operator to a request that is merely still on its way. */
    private static Optional<Refusal> firstShortage(Stream<RequestQueue> queues) {
        return queues.flatMap(queue -> queue.status().shortage().stream())
                .min(Comparator.comparing(refusal -> refusal.is(Reason.AwaitingGrant)));
    }
}

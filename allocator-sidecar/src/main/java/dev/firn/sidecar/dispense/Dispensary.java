package dev.firn.sidecar.dispense;

import dev.firn.core.Bindings;
import dev.firn.core.ResourceKey;
import dev.firn.core.protocol.Reason;
import dev.firn.core.protocol.Refusal;
import dev.firn.core.protocol.RefusedException;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A pod's dispensers. Names of one resource share a dispenser, so that their IDs rise together. */
public final class Dispensary {
    private static final long UPKEEP_PERIOD_MS = 1_000;

    /** Keeps the error short, since every connection may hold one unsent. */
    private static final int MAX_NAMES_LISTED = 16;

    private final Map<String, Dispenser> byName = new LinkedHashMap<>();
    private final Map<ResourceKey, Dispenser> byResource = new LinkedHashMap<>();

    public Dispensary(Bindings bindings, Function<ResourceKey, Dispenser> factory) {
        bindings.byName().forEach((name, resource) -> byName.put(name, byResource.computeIfAbsent(resource, factory)));
    }

    /** Throws {@link RefusedException} if the pod has no such name. */
    public Dispenser named(String name) {
        Dispenser dispenser = byName.get(name);
        if (dispenser == null) {
            throw new RefusedException(Reason.UnknownName.because(
                    "This pod has no name \"%s\". Use one of %s, or add it to the pod's %s annotation."
                            .formatted(name, someNames(), Bindings.ANNOTATION)));
        }
        return dispenser;
    }

    public Map<String, Dispenser> byName() {
        return Collections.unmodifiableMap(byName);
    }

    public Collection<Dispenser> dispensers() {
        return Collections.unmodifiableCollection(byResource.values());
    }

    /** Why some name has no IDs now. */
    public Optional<Refusal> shortage() {
        return firstShortage(dispensers().stream());
    }

    /** Why some name has never had IDs. */
    public Optional<Refusal> startupShortage() {
        return firstShortage(dispensers().stream().filter(dispenser -> !dispenser.hasStarted()));
    }

    /** One timer serves them all, so that an idle sidecar wakes once a second however many names it has. */
    public void start(Vertx vertx) {
        dispensers().forEach(Dispenser::upkeep);
        vertx.setPeriodic(UPKEEP_PERIOD_MS, timer -> dispensers().forEach(Dispenser::upkeep));
    }

    public Future<?> stop() {
        return Future.join(dispensers().stream().map(Dispenser::stop).toList());
    }

    private String someNames() {
        return byName.keySet().stream()
                .limit(MAX_NAMES_LISTED)
                .collect(Collectors.joining(", ", "", byName.size() > MAX_NAMES_LISTED ? ", ..." : ""));
    }

    /** Prefers the operator's word to a request that is merely still on its way. */
    private static Optional<Refusal> firstShortage(Stream<Dispenser> dispensers) {
        return dispensers
                .flatMap(dispenser -> dispenser.shortage().stream())
                .min(Comparator.comparing(refusal -> refusal.is(Reason.AwaitingGrant)));
    }
}

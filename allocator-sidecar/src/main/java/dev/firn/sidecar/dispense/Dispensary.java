package dev.firn.sidecar.dispense;

import dev.firn.core.Bindings;
import dev.firn.core.ResourceKey;
import dev.firn.core.protocol.Reason;
import dev.firn.core.protocol.Refusal;
import dev.firn.core.protocol.RefusedException;
import io.vertx.core.Future;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** A pod's dispensers. Names of one resource share a dispenser, so that their IDs rise together. */
public final class Dispensary {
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
                            .formatted(name, String.join(", ", byName.keySet()), Bindings.ANNOTATION)));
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

    public void start() {
        dispensers().forEach(Dispenser::start);
    }

    public Future<?> stop() {
        return Future.join(dispensers().stream().map(Dispenser::stop).toList());
    }

    /** Prefers the operator's word to a request that is merely still on its way. */
    private static Optional<Refusal> firstShortage(Stream<Dispenser> dispensers) {
        return dispensers
                .flatMap(dispenser -> dispenser.shortage().stream())
                .min(Comparator.comparing(refusal -> refusal.is(Reason.AwaitingGrant)));
    }
}

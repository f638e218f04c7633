package dev.firn.core.simulation;

import dev.firn.core.ResourceKey;
import java.time.Instant;
import java.util.function.Consumer;

/** What all parts of one run share. */
record World(Scheduler scheduler, Dice dice, Faults faults, Consumer<String> trace) {
    static final ResourceKey RESOURCE = new ResourceKey("shop", "orders");
    static final long START_MS = Instant.parse("2027-01-01T00:00:00Z").toEpochMilli();

    long elapsedMs() {
        return scheduler.nowMs();
    }

    /** For a person reading a replay. */
    void log(Object who, Object what) {
        if (trace != Simulation.NO_TRACE) {
            trace.accept("%9.3f %-10s %s".formatted(elapsedMs() / 1_000.0, who, what));
        }
    }
}

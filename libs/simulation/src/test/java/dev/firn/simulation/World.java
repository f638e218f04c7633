package dev.firn.simulation;

import dev.firn.model.ResourceKey;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;

/** What all parts of one run share. */
record World(SimulatedScheduler scheduler, SeededRandom random, Faults faults, Consumer<String> trace) {
    /** They take turns to serve the one name whose IDs are checked. */
    static final List<ResourceKey> RESOURCES =
            List.of(new ResourceKey("shop", "orders"), new ResourceKey("shop", "orders-v2"));

    /** A pool that nobody draws from, whose ledger can show a restore. */
    static final ResourceKey BYSTANDER = new ResourceKey("mail", "letters");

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

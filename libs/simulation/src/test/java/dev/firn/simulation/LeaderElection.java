package dev.firn.simulation;

import dev.firn.granter.store.LeaderLease;
import dev.firn.model.settings.Durations;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;

/** The controller manager's leader Lease, which some clusters do not show. */
final class LeaderElection {
    private static final long DURATION_MS = 15_000;
    private static final long RENEW_DEADLINE_MS = 10_000;

    private final World world;
    private final LongSupplier clock;
    private final boolean visible;
    private long acquiredAtMs = World.START_MS - Durations.HOUR_MS;
    private Optional<LeaderLease> abandoned = Optional.empty();
    private int elections;

    LeaderElection(World world, LongSupplier clock) {
        this.world = world;
        this.clock = clock;
        this.visible = !world.random().oneIn(4);
    }

    boolean isVisible() {
        return visible;
    }

    List<LeaderLease> leases() {
        return visible ? List.of(abandoned.orElseGet(this::current)) : List.of();
    }

    LeaderLease current() {
        return abandoned.orElse(new LeaderLease(acquiredAtMs, clock.getAsLong(), DURATION_MS));
    }

    void loseApiServer(long durationMs) {
        if (durationMs > RENEW_DEADLINE_MS) {
            exit(current(), durationMs);
        }
    }

    /** The Lease stays as it was left, or as a snapshot had it, until a successor has waited it out. */
    void exit(LeaderLease left, long downForMs) {
        abandoned = Optional.of(left);
        int election = ++elections;
        world.scheduler().after(downForMs + DURATION_MS, () -> {
            if (election == elections) {
                abandoned = Optional.empty();
                acquiredAtMs = clock.getAsLong();
            }
        });
    }
}

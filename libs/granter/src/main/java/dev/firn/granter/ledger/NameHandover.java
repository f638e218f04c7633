package dev.firn.granter.ledger;

import dev.firn.granter.store.DatedLedger;
import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.RangeAllocation;
import dev.firn.granter.store.WorkerAllocation;
import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.settings.GeneratorSettings;
import dev.firn.model.settings.PoolSettings;
import dev.firn.model.settings.Settings;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Decides whether a resource may take over names that other resources have served, and above which ID it must then
 * continue. Callers of a name must never see an ID twice, whichever resource serves it.
 *
 * <p>Each ledger records a turn for every name that it serves, one higher than any other ledger's. Turns show which
 * ledger had a name last, without relying on a clock.
 *
 * @param held the names that this resource's ledger has served, each with its turn
 * @param serving whether that ledger is declared, in which case no other ledger can have had its names lately
 * @param wanted the settings that this resource's ledger is about to take on
 * @param sharedNameLedgers the other ledgers that have served any of the wanted names
 */
public record NameHandover(
        ResourceKey resource,
        Map<String, Long> held,
        boolean serving,
        Settings wanted,
        List<SharedNameLedger> sharedNameLedgers,
        long clockMs,
        HeartbeatPolicy heartbeats) {
    private static final int MAX_REMEMBERED_NAMES = 256;

    /** Returns the names that a resource with these settings serves: its own, and its aliases. */
    public static Set<String> names(ResourceKey resource, Settings settings) {
        Set<String> names = new TreeSet<>(settings.common().aliases());
        names.add(resource.name());
        return names;
    }

    /** Returns every name that the ledger has served, with its turn. A name with no recorded turn has turn 0. */
    public static Map<String, Long> served(ResourceKey resource, Ledger ledger) {
        Map<String, Long> served = new HashMap<>(ledger.notes().names());
        names(resource, ledger.allocation().settings()).forEach(name -> served.putIfAbsent(name, 0L));
        return served;
    }

    /** Returns the reason why the names cannot be taken over now, if there is one. */
    Optional<Refusal> problem() {
        if (turns().size() > MAX_REMEMBERED_NAMES) {
            return Optional.of(Reason.InvalidSpec.because(
                    "spec.aliases would make over %d names that it has served: use one that it had before"
                            .formatted(MAX_REMEMBERED_NAMES)));
        }
        return predecessors()
                .flatMap(earlier -> obstacle(earlier)
                        .map(obstacle -> Reason.NameTaken.because("%s has served the name %s, %s"
                                .formatted(
                                        earlier.resource(), takenFrom(earlier).orElseThrow(), obstacle)))
                        .stream())
                .findFirst();
    }

    /**
     * Returns the ID (for a pool) or the time (for a generator) that new grants must lie above, or 0 if no name is
     * taken over. The result is valid only if {@link #problem} is empty.
     */
    long floor() {
        return predecessors().mapToLong(this::floorAbove).max().orElse(0);
    }

    /** Returns the turns that the ledger must record when it begins to serve the wanted names. */
    Map<String, Long> turns() {
        Map<String, Long> turns = new HashMap<>(held);
        for (String name : names(resource, wanted)) {
            long others = sharedNameLedgers.stream()
                    .mapToLong(other -> turn(other, name))
                    .max()
                    .orElse(0);
            turns.merge(name, Math.max(0, others) + 1, Math::max);
        }
        return turns;
    }

    /**
     * Returns the ledgers that a name is taken from. One that has granted nothing is left out, unless it still serves
     * the name and so may yet grant under it.
     */
    private Stream<SharedNameLedger> predecessors() {
        return sharedNameLedgers.stream()
                .filter(other -> (other.ledger().value().frozen() || stillServes(other))
                        && takenFrom(other).isPresent());
    }

    private boolean stillServes(SharedNameLedger other) {
        Ledger ledger = other.ledger().value();
        return heartbeats.restorable()
                && ledger.declared()
                && !Collections.disjoint(
                        names(resource, wanted),
                        names(other.resource(), ledger.allocation().settings()));
    }

    /**
     * Returns a wanted name that the other ledger may have served later than this one did. A ledger with no recorded
     * turn, such as one that was lost and re-created, may have had the name at any time.
     */
    private Optional<String> takenFrom(SharedNameLedger other) {
        return names(resource, wanted).stream()
                .filter(name ->
                        turn(other, name) >= (serving || turn(other, name) > 0 ? held.getOrDefault(name, 0L) : 0))
                .findFirst();
    }

    private static long turn(SharedNameLedger other, String name) {
        return served(other.resource(), other.ledger().value()).getOrDefault(name, -1L);
    }

    private Optional<String> obstacle(SharedNameLedger earlier) {
        Ledger ledger = earlier.ledger().value();
        // A pod resolves a name once and keeps drawing from that resource, so the earlier resource must be gone. Only
        // firn dev, whose store is not restorable, has no pod that could outlive the move.
        if (heartbeats.restorable() && (earlier.declared() || ledger.declared())) {
            return Optional.of(
                    "and its running pods may still draw under it: choose another name, or delete %s so that this resource can continue above it"
                            .formatted(earlier.resource()));
        }
        if (ledger.recoveryCause() != Ledger.RecoveryCause.None
                || !ledger.recordedUid().equals(earlier.ledger().uid())
                || heartbeats.isStale(ledger, ledger.timeAt(clockMs))) {
            return Optional.of(
                    "and its ledger has yet to recover: wait or, if it stays held, apply %s again and run firn recover"
                            .formatted(earlier.resource()));
        }
        return FrozenSettings.encodingDifference(ledger.allocation().settings(), wanted)
                .map(difference -> "and there " + difference + ": use the same encoding, or choose another name")
                .or(() -> canPass(earlier)
                        ? Optional.empty()
                        : Optional.of(
                                "up to %d, which this resource cannot continue above: give it the same kind and layout, or make it a pool with a start and a higher max"
                                        .formatted(highestId(ledger))));
    }

    private boolean canPass(SharedNameLedger earlier) {
        if (highestId(earlier.ledger().value()) >= wanted.maxId()) {
            return false;
        }
        if (wanted instanceof PoolSettings pool) {
            return pool.start().isPresent()
                    || floorAbove(earlier) <= RangeAllocation.dateLineAt(pool, clockMs + heartbeats.marginMs());
        }
        return floorAbove(earlier) <= clockMs + 2 * GeneratorSettings.MAX_LEASE_DURATION_MS;
    }

    private long floorAbove(SharedNameLedger earlier) {
        long highestId = highestId(earlier.ledger().value());
        return wanted instanceof GeneratorSettings generator
                ? generator.layout().firstMsAbove(highestId)
                : highestId;
    }

    private static long highestId(Ledger ledger) {
        Optional<DatedLedger> dated = DatedLedger.of(ledger);
        if (dated.isPresent()) {
            return dated.get().highestId();
        }
        return ledger.allocation() instanceof WorkerAllocation workers
                ? workers.settings().layout().lastIdBefore(workers.horizonMs())
                : ledger.allocation().highWaterMark();
    }
}

package dev.firn.granter.ledger;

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
 * Moves names between resources. Callers of a name must never see an ID twice, so a resource that takes over a name
 * goes on above every ID of the resources that served it before.
 *
 * @param held the names that this resource's ledger has served, with their turns
 * @param serving whether that ledger is declared, so that nobody else can have had its names lately
 * @param wanted the settings that it is about to take on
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

    /** The names that a resource with these settings serves. */
    public static Set<String> names(ResourceKey resource, Settings settings) {
        Set<String> names = new TreeSet<>(settings.common().aliases());
        names.add(resource.name());
        return names;
    }

    /** Every name that the ledger has served, with its turn. Those that it has not recorded have turn 0. */
    public static Map<String, Long> served(ResourceKey resource, Ledger ledger) {
        Map<String, Long> served = new HashMap<>(ledger.notes().names());
        names(resource, ledger.allocation().settings()).forEach(name -> served.putIfAbsent(name, 0L));
        return served;
    }

    /** Why the names cannot be taken over now. */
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

    /** The ID or the time to go on beyond; 0 if no name is taken over. Ask only if there is no problem. */
    long floor() {
        return predecessors().mapToLong(this::floorAbove).max().orElse(0);
    }

    /** What the ledger records once it serves the names. */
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

    /** A ledger that has granted nothing leaves nothing to go above, unless it may yet grant under the name. */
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

    /** A ledger that has not recorded its turn, such as one that was lost, may have had the name at any time. */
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
        // A pod keeps a name's meaning for life. Only firn dev has no pod that could outlive the move.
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
        return ledger.allocation() instanceof WorkerAllocation workers
                ? workers.settings().layout().lastIdBefore(workers.horizonMs())
                : ledger.allocation().highWaterMark();
    }
}

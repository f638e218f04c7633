package dev.firn.simulation;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;

/** The sum of many runs. */
final class SimulationReport {
    private final Map<Fault, Long> faults = new EnumMap<>(Fault.class);
    private final List<String> breaches = new ArrayList<>();
    private long seeds;
    private long ids;
    private long recoveries;

    /** Returns the breach, if any, with its seed. */
    Optional<String> add(long seed, Outcome outcome) {
        seeds++;
        ids += outcome.ids();
        recoveries += outcome.recoveries();
        outcome.faults().forEach((fault, count) -> faults.merge(fault, count, Long::sum));
        Optional<String> breach = outcome.breach().map(cause -> "seed " + seed + ": " + cause);
        breach.ifPresent(breaches::add);
        return breach;
    }

    List<String> breaches() {
        return breaches;
    }

    Set<Fault> faultsSeen() {
        return faults.keySet();
    }

    String report() {
        StringJoiner lines = new StringJoiner("\n");
        faults.forEach((fault, count) -> lines.add(String.format(Locale.ROOT, "%,12d  %s", count, fault)));
        long total = faults.values().stream().mapToLong(Long::longValue).sum();
        return lines.add(String.format(
                        Locale.ROOT,
                        "%,d seeds, %,d faults, %,d recoveries, %,d IDs, %,d violations",
                        seeds,
                        total,
                        recoveries,
                        ids,
                        breaches.size()))
                .toString();
    }
}

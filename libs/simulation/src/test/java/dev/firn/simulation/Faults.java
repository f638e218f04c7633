package dev.firn.simulation;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The faults of one run. Each run has only some kinds, so that the rare ones are not drowned by the rest. */
final class Faults {
    /**
     * Which faults a run may combine. The guarantee excludes lost state with a control plane clock set back. */
    enum Climate {
        Restores(Fault.LedgerDeleted, Fault.CrdsDeleted, Fault.RebuiltFromGit),
        LostLedgers(),
        WrongClocks(
                Fault.CrdsDeleted,
                Fault.RestoredToBeforeResource,
                Fault.LedgerDeleted,
                Fault.RebuiltFromGit,
                Fault.EtcdRestored,
                Fault.ReplicaPausedAcrossRestore,
                Fault.RecreatedFromBackup);

        @SuppressWarnings("ImmutableEnumChecker") // Set.of is immutable.
        private final Set<Fault> excluded;

        Climate(Fault... excluded) {
            this.excluded = Set.of(excluded);
        }
    }

    private static final Set<Fault> RESTORES = Set.of(Fault.EtcdRestored, Fault.ReplicaPausedAcrossRestore);

    private final SeededRandom random;
    private final Climate climate;
    private final Map<Fault, Long> odds = new EnumMap<>(Fault.class);
    private final List<Fault> timed = new ArrayList<>();
    private final Map<Fault, Long> counts = new EnumMap<>(Fault.class);
    private boolean healed;

    Faults(SeededRandom random) {
        this.random = random;
        this.climate =
                random.pick(List.of(Climate.Restores, Climate.Restores, Climate.LostLedgers, Climate.WrongClocks));
        long rarity = random.oneOf(1, 2, 3, 6);
        for (Fault fault : Fault.values()) {
            if (climate.excluded.contains(fault) || !random.oneIn(RESTORES.contains(fault) ? 1 : rarity)) {
                continue;
            }
            if (fault.isPerCall()) {
                // Few calls create a Lease.
                odds.put(
                        fault,
                        switch (fault) {
                            case LeaseCameAndWent -> 3L;
                            case ReceiptWithheld -> 1L;
                            default -> random.oneOf(15, 60, 300);
                        });
            } else if (fault.isTimed()) {
                timed.addAll(Collections.nCopies((int) random.oneOf(1, 1, 4), fault));
            }
        }
    }

    Climate climate() {
        return climate;
    }

    /** Decides, and counts, whether this call meets the fault. */
    boolean strikes(Fault fault) {
        boolean strikes = !healed && odds.containsKey(fault) && random.oneIn(odds.get(fault));
        if (strikes) {
            count(fault);
        }
        return strikes;
    }

    Optional<Fault> pickTimed() {
        return timed.isEmpty() ? Optional.empty() : Optional.of(random.pick(timed));
    }

    void count(Fault fault) {
        counts.merge(fault, 1L, Long::sum);
    }

    Map<Fault, Long> counts() {
        return counts;
    }

    void heal() {
        healed = true;
    }

    boolean isHealed() {
        return healed;
    }
}

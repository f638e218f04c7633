package dev.firn.cli.recover;

import dev.firn.granter.store.Ledger;
import dev.firn.model.protocol.LedgerNotice;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import picocli.CommandLine.Option;

/**
 * Waits until running pods have dropped the IDs that they fetched before a floor was raised, unless {@code --no-wait}
 * is given.
 */
public final class FloorWaitOption {
    @Option(names = "--no-wait", description = "Return before running pods have dropped the IDs below the new floor.")
    private boolean skipped;

    public void await(List<Ledger> raised) throws InterruptedException {
        long atMs = raised.stream().mapToLong(Ledger::floorInEffectAtMs).max().orElse(0);
        if (raised.stream().allMatch(it -> it.notes().floorAtMs() == 0)) {
            return;
        }
        System.out.printf(
                "Running pods drop the IDs below the new floor by %s.%n",
                Instant.ofEpochMilli(atMs).truncatedTo(ChronoUnit.SECONDS));
        if (!skipped) {
            // It waits for the whole period, not until atMs, since this machine's clock may differ from the control
            // plane's.
            Thread.sleep(LedgerNotice.IN_EFFECT_WITHIN_MS);
            System.out.println("That has taken effect in every pod that can reach the operator.");
        }
    }
}

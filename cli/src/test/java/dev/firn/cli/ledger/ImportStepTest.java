package dev.firn.cli.ledger;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.crds.IdLedger;
import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.LedgerNotes;
import dev.firn.granter.store.RangeAllocation;
import dev.firn.granter.store.Stored;
import dev.firn.model.ResourceKey;
import dev.firn.model.settings.ClusterShare;
import dev.firn.model.settings.Kind;
import dev.firn.model.settings.PoolSettings;
import dev.firn.model.settings.Settings;
import dev.firn.model.testing.Specs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ImportStepTest {
    private static final ResourceKey TICKETS = new ResourceKey("shop", "tickets");
    private static final long NOW_MS = Instant.parse("2027-01-01T00:00:00Z").toEpochMilli();
    private static final Stored<Ledger> OLD = new Stored<>("old", "1", pool(Specs.pool(1, 1_000_000, 10), 500));

    @TempDir
    Path dir;

    @Test
    void theFloorCoversWhatTheOldClusterMayHaveIssuedSinceTheExport() {
        assertThat(ImportStep.plan(TICKETS, OLD, Optional.of(pool(Specs.pool(1, 1_000_000, 10), 0)), NOW_MS + 50_000))
                .isEqualTo(new ImportStep.Raise(TICKETS, Kind.SegmentPool, "old", OptionalLong.of(600 + 10 * 60)));
    }

    @Test
    void aLedgerThatIsAheadIsLeftAloneAndAMissingOneIsCopied() {
        Ledger ahead = pool(Specs.poolFrom(4_001), 5_000).withNotes(LedgerNotes.NONE.withFloor(4_000, 0));
        assertThat(ImportStep.plan(TICKETS, OLD, Optional.of(ahead), NOW_MS)).isEqualTo(new ImportStep.Keep(TICKETS));
        assertThat(ImportStep.plan(TICKETS, OLD, Optional.empty(), NOW_MS))
                .isEqualTo(new ImportStep.Copy(TICKETS, OLD.value()));
    }

    @Test
    void aCounterThatIsAheadIsStillRaisedWhilePodsMayHoldLowRanges() {
        assertThat(ImportStep.plan(TICKETS, OLD, Optional.of(pool(Specs.poolFrom(1), 5_000)), NOW_MS))
                .isInstanceOf(ImportStep.Raise.class);
    }

    @Test
    void refusesAnotherShareAndAFloorThatWouldSpendThePool() {
        assertThatThrownBy(() -> ImportStep.plan(
                        TICKETS,
                        OLD,
                        Optional.of(pool(Specs.in(new ClusterShare(1, 2, false), Specs.poolFrom(1)), 0)),
                        NOW_MS))
                .hasMessageContaining("cluster.index");
        assertThatThrownBy(() -> ImportStep.plan(TICKETS, OLD, Optional.of(pool(Specs.pool(1, 650, 10), 0)), NOW_MS))
                .hasMessageContaining("would spend it");
    }

    @Test
    void anExportIsReadBackAlsoFromAWindowsShellButNotInPart() throws IOException {
        String text = LedgerFile.write(List.of(IdLedger.of(TICKETS, OLD)));
        assertThat(LedgerFile.read(Files.writeString(dir.resolve("utf-8"), text)))
                .isEqualTo(Map.of(TICKETS, OLD));
        assertThat(LedgerFile.read(Files.writeString(dir.resolve("utf-16"), "\uFEFF" + text, UTF_16LE)))
                .isEqualTo(Map.of(TICKETS, OLD));
        Path cut = Files.writeString(dir.resolve("cut"), text.substring(0, text.length() - 5));
        assertThatThrownBy(() -> LedgerFile.read(cut))
                .hasMessageContaining("give the whole output of firn ledger export");
    }

    private static Ledger pool(Settings settings, long counter) {
        return new Ledger(
                "uid",
                true,
                true,
                NOW_MS,
                Ledger.RecoveryCause.None,
                Optional.empty(),
                new RangeAllocation((PoolSettings) settings, counter, counter + 100, NOW_MS),
                LedgerNotes.NONE);
    }
}

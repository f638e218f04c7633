package dev.firn.cli.dev;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.Stored;
import dev.firn.granter.store.WorkerAllocation;
import dev.firn.manifests.Catalog;
import dev.firn.manifests.ManifestLoader;
import dev.firn.model.Clock;
import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.RangeGrant;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.Request;
import dev.firn.model.settings.PoolSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Starts on a real folder, which shell commands copy and restore. The test plays the sidecar, and sets the clock. */
class StartupRecoveryTest {
    private static final ResourceKey TICKETS = new ResourceKey("default", "tickets");
    private static final ResourceKey ORDERS = new ResourceKey("default", "orders");
    private static final Path UNSEALED =
            Path.of("src/test/resources/format-1/folder").toAbsolutePath();
    private static final String WIDE = "{start: 1, max: '9223372036854775807', maxRate: 10000}";
    private static final String NARROW = "{start: 1, max: 100000000, maxRate: 10000}";

    @TempDir
    private Path dir;

    private Path folder;
    private String poolName = TICKETS.name();
    private String spec = WIDE;
    private long nowMs = Instant.parse("2027-01-02T00:00:00Z").toEpochMilli();
    private final List<String> notices = new ArrayList<>();

    private final Clock clock = new Clock() {
        @Override
        public long wallMs() {
            return nowMs;
        }

        @Override
        public long monotonicNs() {
            return nowMs * 1_000_000;
        }
    };

    /** One run of firn dev. Closing it without {@link #stop} is a crash. */
    private record Life(FileStore store, SealedCheckpoints checkpoints, LocalOperator operator)
            implements AutoCloseable {
        Reply ask() {
            return operator.send(new Request.Grant(TICKETS, "0".repeat(32), OptionalInt.empty(), 1, 0))
                    .orTimeout(1, TimeUnit.MINUTES)
                    .join();
        }

        RangeGrant fetch() throws IOException {
            RangeGrant grant = (RangeGrant) ask();
            Files.writeString(
                    checkpoints.folder().resolve(TICKETS.ledgerName()),
                    grant.range().toString());
            return grant;
        }

        void stop() {
            checkpoints.seal();
        }

        @Override
        public void close() throws IOException {
            store.close();
        }
    }

    @BeforeEach
    void chooseFolder() {
        folder = dir.resolve("state");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "rm -r state && cp -a backup state",
                "rm -r state && mv backup state",
                "cp -a backup/. state",
                "cp -r backup/. state",
                "tar -C backup -c . | tar -C state -x",
                "cp -a backup/ledgers/. state/ledgers",
                "cp -a backup/ledgers backup/seals state",
                "rm -r state/seals && cp -a backup/ledgers state",
                "rm state/ledgers/*",
                "rm -r state/ledgers state/seals",
                "rm -r state/ledgers state/checkpoint"
            })
    void goesOnAboveAllThatWasIssuedAfterTheBackup(String restore) throws Exception {
        long last = issueAroundABackup();
        shell(restore);

        try (Life life = start(RecoveryOptions.NONE)) {
            assertThat(checkpoint()).isEmptyFile();
            assertThat(((WorkerAllocation) ledger(life, ORDERS).allocation()).fenceMs())
                    .isGreaterThanOrEqualTo(nowMs + Duration.ofMinutes(10).toMillis());
            nowMs += 60_000;
            assertThat(life.fetch().range().first()).isGreaterThan(last);
        }
        assertThat(notices).hasSize(2).anyMatch(it -> it.matches("tickets may have issued .* skips \\d+ IDs.*"));

        start(RecoveryOptions.NONE).close();
        assertThat(notices).as("the folder is an original from then on").hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"cp -a", "cp", "mv"})
    void neverResumesARestoredCheckpoint(String tool) throws Exception {
        long last = issueAroundABackup();
        shell(tool + " backup/checkpoint/default.tickets state/checkpoint");
        shell(tool + " backup/seals/default.tickets.checkpoint state/seals");

        try (Life life = start(RecoveryOptions.NONE)) {
            assertThat(checkpoint()).isEmptyFile();
            assertThat(life.fetch().range().first()).isEqualTo(last + 1);
        }
    }

    @Test
    void aPoolThatWasAddedAfterTheBackupDoesNotBeginAgain() throws Exception {
        long last = issueAroundABackup();
        shell("rm -r backup/*/default.tickets* state && cp -a backup state");

        start(RecoveryOptions.NONE).close();
        assertThat(notices).anyMatch(it -> it.matches("tickets may have issued .* has no ledger for it.*"));
        assertThat(issue().range().first()).isGreaterThan(last);
    }

    @Test
    void aRecoveryOutlastsAChangeOfTheManifestBeforeTheNextGrant() throws Exception {
        long last = issue().range().last();
        shell("rm state/ledgers/*");
        start(RecoveryOptions.NONE).close();

        spec = "{start: 1, maxRate: 20000}";
        assertThat(issue().range().first()).isGreaterThan(last);
    }

    @Test
    void neverSealsACheckpointThatWasReplacedWhileServing() throws Exception {
        issueAroundABackup();
        try (Life life = start(RecoveryOptions.NONE)) {
            shell("mv backup/checkpoint/default.tickets state/checkpoint");
            life.stop();
        }
        start(RecoveryOptions.NONE).close();
        assertThat(checkpoint()).isEmptyFile();
    }

    @Test
    void aRenameOrACrashIsNoCopy() throws Exception {
        long last = issueAroundABackup();
        shell("mv state renamed");
        folder = dir.resolve("renamed");
        try (Life crashing = start(RecoveryOptions.NONE)) {
            assertThat(checkpoint()).isNotEmptyFile();
            assertThat(crashing.fetch().range().first()).isEqualTo(last + 1);
            last = ledger(crashing, TICKETS).allocation().highWaterMark();
        }
        assertThat(issue().range().first()).isEqualTo(last + 1);
        assertThat(notices).isEmpty();
    }

    @Test
    void aRestoreWhileServingHoldsThePoolUntilARestart() throws Exception {
        long last = issueAroundABackup();
        try (Life life = start(RecoveryOptions.NONE)) {
            shell("cp -a backup/. state");
            assertThat(((Refusal) life.ask()).detail()).contains("is held", "Restart firn dev");
            life.stop();
        }
        assertThat(issue().range().first()).isGreaterThan(last);
    }

    @Test
    void aCostlyRecoveryIsRefusedWithItsCostAndChangesNothing() throws Exception {
        spec = NARROW;
        long last = issueAroundABackup();
        shell("cp -a backup/. state");
        Map<Path, String> before = files();

        assertThatThrownBy(() -> start(RecoveryOptions.NONE))
                .hasMessageContainingAll("copied or restored", "% of the IDs left", "--recover", "--above tickets=ID");
        assertThat(files()).isEqualTo(before);

        start(new RecoveryOptions(true, Map.of())).close();
        assertThat(issue().range().first()).isGreaterThan(last);
    }

    @Test
    void aRecoveryThatWouldSpendThePoolTakesAFloorWhichHoldsOnce() throws Exception {
        spec = NARROW;
        long last = issueAroundABackup();
        shell("cp -a backup/. state");
        nowMs += Duration.ofDays(1).toMillis();
        assertThatThrownBy(() -> start(new RecoveryOptions(true, Map.of())))
                .hasMessageContainingAll("all the IDs that are left", "--above tickets=ID");
        assertThatThrownBy(() -> start(above(TICKETS, 5))).hasMessageContaining("is never lowered");
        assertThatThrownBy(() -> start(above(ORDERS, 5))).hasMessageContaining("orders is a generator");

        start(above(TICKETS, last)).close();
        assertThat(issue().range().first()).isEqualTo(last + 1);
        assertThatThrownBy(() -> start(above(TICKETS, last))).hasMessageContaining("leave out --above tickets=");
    }

    @Test
    void aLedgerThatIsHeldForAnyReasonHasTheSameWayOut() throws Exception {
        spec = NARROW;
        long last = issue().range().last();
        try (FileStore store = FileStore.open(folder)) {
            Stored<Ledger> read = store.ledger(TICKETS).orElseThrow();
            store.updateLedger(TICKETS, read, read.value().withRecoveryCause(Ledger.RecoveryCause.Replaced));
        }
        assertThatThrownBy(() -> start(RecoveryOptions.NONE)).hasMessageContaining("--above tickets=ID");

        start(above(TICKETS, last + 7)).close();
        assertThat(checkpoint()).isEmptyFile();
        assertThat(issue().range().first()).isEqualTo(last + 8);
    }

    @Test
    void aFolderWithoutSealsOpensWholeAndIsProtectedFromThenOn() throws Exception {
        shell("cp -r " + UNSEALED + " state");
        try (Life life = start(RecoveryOptions.NONE)) {
            assertThat(checkpoint()).hasSameBinaryContentAs(UNSEALED.resolve("checkpoint/default.tickets"));
            assertThat(folder.resolve("checkpoint/default.orders"))
                    .hasSameBinaryContentAs(UNSEALED.resolve("checkpoint/default.orders"));
            assertThat(life.store.ledger(ORDERS).orElseThrow().uid()).isEqualTo("0ad7ea9a-01e9-441e-b23f-a522d6d3c793");
            assertThat(ledger(life, ORDERS).allocation()).isInstanceOfSatisfying(WorkerAllocation.class, it -> {
                assertThat(Instant.ofEpochMilli(it.fenceMs())).isEqualTo("2027-01-01T23:43:53.285Z");
                assertThat(Instant.ofEpochMilli(it.horizonMs())).isEqualTo("2027-01-01T23:54:53.745Z");
                assertThat(it.usedWorkerIds()).containsExactly(4);
            });
            assertThat(life.store.leases(ORDERS))
                    .singleElement()
                    .satisfies(it -> assertThat(
                                    Instant.ofEpochMilli(it.value().window().ceilingMs()))
                            .isEqualTo("2027-01-01T23:43:54.157Z"));
            assertThat(life.fetch().range().first()).isEqualTo(1_001);
        }
        assertThat(notices).isEmpty();

        shell("cp -r " + UNSEALED + "/. state");
        assertThat(issue().range().first()).isGreaterThan(2_000);
    }

    @Test
    void aSkipPastTheLargestIntNeedsConsentUnlessMaxAllowsIt() throws Exception {
        spec = "{start: 1}";
        issue();
        shell("rm state/ledgers/*");
        assertThatThrownBy(() -> start(RecoveryOptions.NONE)).hasMessageContainingAll("past 2147483647", "--recover");
    }

    @Test
    void aRaisedStartDropsTheCheckpointWithItsLowerRanges() throws Exception {
        issue();
        spec = "{start: 5000000}";
        try (Life life = start(RecoveryOptions.NONE)) {
            assertThat(checkpoint()).isEmptyFile();
            assertThat(life.fetch().range().first()).isEqualTo(5_000_000);
        }
    }

    @Test
    void aRenamedPoolContinuesAboveTheOneThatTheManifestsNoLongerHave() throws Exception {
        long last = issue().range().last();
        poolName = "passes";
        spec = "{start: 1, aliases: [tickets]}";
        try (Life life = start(RecoveryOptions.NONE)) {
            assertThat(ledger(life, new ResourceKey("default", "passes")).reached())
                    .isEqualTo(last);
        }
    }

    @Test
    void aSmallPoolFromBeforeTheLowerDefaultRateKeepsItsRate() throws Exception {
        shell("cp -r " + UNSEALED + " state");
        spec = "{start: 1, max: 2147483647}";
        try (Life life = start(RecoveryOptions.NONE)) {
            assertThat(((PoolSettings) ledger(life, TICKETS).allocation().settings()).maxRate())
                    .isEqualTo(10_000);
        }
    }

    /** Returns the last ID, which the backup does not show. */
    private long issueAroundABackup() throws Exception {
        issue();
        shell("cp -a state backup");
        return issue().range().last();
    }

    private RangeGrant issue() throws IOException {
        nowMs += 60_000;
        try (Life life = start(RecoveryOptions.NONE)) {
            nowMs += 60_000;
            RangeGrant grant = life.fetch();
            life.stop();
            return grant;
        }
    }

    private Life start(RecoveryOptions recoveryOptions) throws IOException {
        Path manifest = Files.writeString(dir.resolve("shop.yaml"), """
                ---
                {apiVersion: firn.dev/v1alpha1, kind: IdGenerator, metadata: {name: orders}}
                ---
                {apiVersion: firn.dev/v1alpha1, kind: SegmentPool, metadata: {name: %s}, spec: %s}
                """.formatted(poolName, spec));
        Catalog catalog = ManifestLoader.load(List.of(manifest));
        SealedCheckpoints checkpoints = new SealedCheckpoints(folder);
        FileStore store = FileStore.open(folder);
        try {
            return new Life(
                    store,
                    checkpoints,
                    LocalOperator.start(store, checkpoints, catalog, List.of(), recoveryOptions, clock, notices::add));
        } catch (RuntimeException refused) {
            store.close();
            throw refused;
        }
    }

    private static RecoveryOptions above(ResourceKey resource, long floor) {
        return new RecoveryOptions(false, Map.of(resource, floor));
    }

    private static Ledger ledger(Life life, ResourceKey resource) {
        return life.store.ledger(resource).orElseThrow().value();
    }

    private Path checkpoint() {
        return folder.resolve("checkpoint/default.tickets");
    }

    private Map<Path, String> files() throws IOException {
        Map<Path, String> files = new TreeMap<>();
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path file : paths.filter(Files::isRegularFile).toList()) {
                files.put(file, FileIdentity.of(file) + HexFormat.of().formatHex(Files.readAllBytes(file)));
            }
        }
        return files;
    }

    /** Waits first, since a ctime is only as fine as the kernel's tick, and no person restores within one. */
    private void shell(String command) throws Exception {
        Process process = new ProcessBuilder("sh", "-c", "sleep 0.02 && " + command)
                .directory(dir.toFile())
                .start();
        assertThat(process.waitFor(1, TimeUnit.MINUTES)).isTrue();
        assertThat(process.exitValue()).as(command).isZero();
    }
}

package dev.firn.cli.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.cli.Run;
import dev.firn.crds.IdLedger;
import dev.firn.crds.SegmentPool;
import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.LedgerNotes;
import dev.firn.granter.store.RangeAllocation;
import dev.firn.model.encoding.Format;
import dev.firn.model.encoding.IdCodec;
import dev.firn.model.encoding.PublicForm;
import dev.firn.model.encoding.ScrambleKey;
import dev.firn.model.settings.Layout;
import dev.firn.model.settings.Preset;
import dev.firn.model.testing.Specs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OfflineTest {
    @TempDir
    Path dir;

    @Test
    void decodesByAPreset() {
        assertThat(Run.of("decode", "1256557484213448722", "--preset", "leaf", "--cluster-count=32")
                        .output())
                .isEqualToIgnoringWhitespace("""
                Raw ID: 1256557484213448722
                Time: 2020-05-02T12:13:44.602Z
                Cluster: 19
                Worker: 619
                Sequence: 18""");
        assertThat(Run.of(
                                "decode",
                                "8259861201341685767",
                                "--preset=UidGenerator",
                                "--epoch=2016-05-21T00:00+08:00",
                                "-o",
                                "json")
                        .output())
                .isEqualToIgnoringWhitespace(
                        "{\"id\": \"8259861201341685767\", \"time\": \"2024-01-02T00:00:00Z\", \"cluster\": 0, \"worker\": 5, \"sequence\": 7}");
    }

    @Test
    void anEpochMayBeInMillisecondsButNotInSeconds() throws IOException {
        String id = "1256557484213448722";
        String byLeaf = Run.of("decode", id, "--preset=Leaf").output();
        Path manifest = Files.writeString(
                dir.resolve("ids.yaml"),
                "{apiVersion: firn.dev/v1alpha1, kind: IdGenerator, metadata: {name: a}, spec: {layout: {epoch: 1288834974657}}}");
        assertThat(Run.of("decode", id, "-f", manifest.toString()).output()).isEqualTo(byLeaf);
        assertThat(Run.of("decode", id, "--preset=Default", "--epoch=1288834974657")
                        .output())
                .isEqualTo(byLeaf);
        assertThat(Run.of("decode", id, "--preset=Default", "--epoch=1288834974")
                        .failure())
                .contains("milliseconds");
    }

    @Test
    void decodesAPublicIdByItsManifest() throws IOException {
        String secret = "0123456789abcdef";
        Path manifest =
                Files.writeString(dir.resolve("ids.yaml"), """
                {apiVersion: v1, kind: Secret, metadata: {name: firn}, stringData: {key: %s}}
                ---
                apiVersion: firn.dev/v1alpha1
                kind: IdGenerator
                metadata: {name: orders}
                spec: {encoding: {format: Base62, prefix: o_, scramble: {secretRef: {name: firn, key: key}, fingerprint: "%s"}}}
                """.formatted(secret, ScrambleKey.fingerprint(secret)));
        String id = new IdCodec(
                        new PublicForm(Format.Base62, "o_", Optional.of(ScrambleKey.derive(secret, 1, Long.MAX_VALUE))))
                .encode(6291476487L);
        assertThat(Run.of("decode", id, "-f", manifest.toString()).output())
                .contains("6291476487", "2026-01-01T00:00:01.500Z")
                .isEqualTo(Run.of("decode", "6291476487", "--raw", "-f", manifest.toString())
                        .output());
    }

    @Test
    void spansThatMeetShareNoIdAndMissNone() {
        Random random = new Random(1);
        for (Preset preset : Preset.values()) {
            Layout layout = preset.layout();
            long startMs = layout.epochMs() + random.nextInt(1_000_000);
            long middleMs = startMs + 1_000 + random.nextInt(5_000);
            RangeCommand.Bounds first = RangeCommand.bounds(layout, startMs, middleMs);
            RangeCommand.Bounds second = RangeCommand.bounds(layout, middleMs, Long.MAX_VALUE);
            assertThat(Long.parseLong(first.max()) + 1).isEqualTo(Long.parseLong(second.min()));
            assertThat(layout.decode(Long.parseLong(first.max()))
                            .orElseThrow()
                            .time()
                            .toEpochMilli())
                    .isBetween(middleMs - layout.tickMs(), middleMs - 1);
            assertThat(Long.parseLong(second.max())).isEqualTo(layout.maxId());
        }
        assertThat(Run.of(
                                "range",
                                "--from",
                                "2026-01-01T08:00:01+08:00",
                                "--to",
                                "2026-01-01 00:00:02Z",
                                "--preset",
                                "Default")
                        .output()
                        .strip())
                .isEqualTo("id BETWEEN 4194304000 AND 8388607999");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            decode abc --preset Default                                          | ID is "abc"
            decode 9007199254740992 --preset JsSafe                              | check which resource it came from
            decode 1 --preset Default --cluster-count 0                          | cluster.count is 0
            decode 1 --epoch 2020-01-01T00:00Z                                   | --epoch needs --preset
            range --from 2027-01-01 --to 2027-01-02 --preset Default             | give a time with its zone
            range --from 2027-01-02T00:00Z --to 2027-01-01T00:00Z --preset Leaf  | give a span, in that order
            """)
    void saysWhatIsWrong(String line, String message) {
        assertThat(Run.of(line.split(" ", -1)).failure()).contains(message);
    }

    @Test
    void aPoolsEndIsEstimatedFromItsAverageRate() {
        long nowMs = Instant.parse("2027-01-11T00:00:00Z").toEpochMilli();
        SegmentPool pool = new SegmentPool();
        pool.getMetadata().setNamespace("shop");
        pool.getMetadata().setName("tickets");
        RangeAllocation quarter = new RangeAllocation(Specs.pool(1_001, 41_000, 1), 11_000, 11_000, nowMs);
        IdLedger ledger = IdLedger.of(
                pool.key(),
                new Ledger(
                        "uid",
                        true,
                        true,
                        nowMs,
                        Ledger.RecoveryCause.None,
                        Optional.empty(),
                        quarter,
                        LedgerNotes.NONE));
        ledger.getMetadata().setCreationTimestamp("2027-01-01T00:00:00Z");
        ResourceUsage usage = ResourceUsage.of(pool, Optional.of(ledger), List.of(), pod -> null, nowMs);
        assertThat(List.of(usage.usedPercent(), usage.runsOutAt(), usage.runsOutAtMaxRate(), usage.reason()))
                .containsExactly(25.0, "2027-02-10T00:00:00Z", "2027-01-11T08:20:00Z", "NoStatus");
    }
}

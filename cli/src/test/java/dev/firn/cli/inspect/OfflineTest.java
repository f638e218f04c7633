package dev.firn.cli.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.cli.Run;
import dev.firn.crds.IdLedger;
import dev.firn.crds.SegmentPool;
import dev.firn.granter.store.DatedLedger;
import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.LedgerNotes;
import dev.firn.granter.store.RangeAllocation;
import dev.firn.model.encoding.Format;
import dev.firn.model.encoding.IdCodec;
import dev.firn.model.encoding.PublicForm;
import dev.firn.model.encoding.ScrambleKey;
import dev.firn.model.settings.Layout;
import dev.firn.model.settings.Period;
import dev.firn.model.settings.Preset;
import dev.firn.model.testing.Specs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OfflineTest {
    private static final String DATED =
            "SegmentPool orders {period: {unit: Day, timeZone: Asia/Shanghai}, encoding: {template: 'ORD-{yyyy}{MM}{dd}-{number}'}}";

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
    void decodeShowsTheShardAndARangeCoversEveryShard() throws IOException {
        String manifest = Files.writeString(
                        dir.resolve("ids.yaml"),
                        "{apiVersion: firn.dev/v1alpha1, kind: IdGenerator, metadata: {name: a}, spec: {layout: {shardBits: 6}}}")
                .toString();
        long id = (1_000L << 22) | (5 << 12) | (7 << 6) | 59;

        assertThat(Run.of("decode", Long.toString(id), "-f", manifest).output())
                .containsIgnoringWhitespaces("Worker: 5 Sequence: 7 Shard: 59");
        assertThat(Run.of("range", "--from=2026-01-01T00:00:01Z", "--to=2026-01-01T00:00:02Z", "-f", manifest)
                        .output())
                .contains("BETWEEN %d AND %d".formatted(1_000L << 22, (2_000L << 22) - 1));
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
    void decodeFindsTheResourceThatFits() throws IOException {
        String all = manifest(
                "IdGenerator events {}",
                "SegmentPool counter {start: 1}",
                "SegmentPool web {start: 1, encoding: {prefix: WEB, width: 5, checkCharacter: true}}",
                "SegmentPool bills {period: {unit: Month, timeZone: UTC}}",
                DATED);

        assertThat(Run.of("decode", "ORD-20270101-000123", "-f", all).output())
                .isEqualToIgnoringWhitespace(
                        "Resource: default/orders Raw ID: 20270101000123 Period: 2027-01-01 Time zone: Asia/Shanghai Number: 123");
        assertThat(Run.of("decode", "WEB123451", "-f", all).output()).contains("default/web", "12345");
        assertThat(Run.of("decode", "WEB213451", "-f", all).failure())
                .contains("fits no resource", "default/web: WEB{number}");
        assertThat(Run.of("decode", "132036765849512735", "-f", all).output()).contains("default/events");
        assertThat(Run.of("decode", "202702000007", "-f", all).failure())
                .contains("2 of the resources", "events", "bills");
        assertThat(Run.of("decode", "202702000007", "-f", all, "-r", "bills").output())
                .containsIgnoringWhitespaces("Period: 2027-02 Time zone: UTC Number: 7");
        assertThat(Run.of("decode", "202713000007", "-f", all, "-r", "bills").failure())
                .contains("check which resource");
        assertThat(Run.of("decode", "7", "-f", manifest("SegmentPool lone {start: 1}"))
                        .output())
                .containsIgnoringWhitespaces("Raw ID: 7");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        --from=2027-01-01                                        | 20270101000001 AND 20270101999999
        --from=2027-01-31 --to=2027-02-02                        | 20270131000001 AND 20270201999999
        --from=2027-01-01 --time-zone=UTC                        | 20270101000001 AND 20270102999999
        --from=2027-01-01T23:00 --to=2027-01-01T16:00Z           | 20270101000001 AND 20270101999999
        """)
    void aDatedRangeHasEveryPeriodThatTheSpanTouches(String span, String bounds) throws IOException {
        assertThat(Run.of(Stream.concat(Stream.of("range", "-f", manifest(DATED)), Stream.of(span.split(" ", -1)))
                                .toArray(String[]::new))
                        .output()
                        .strip())
                .isEqualTo("id BETWEEN " + bounds);
    }

    @Test
    void aDateIsADayOfItsTimeZoneEvenIfTheClocksChange() {
        assertThat(Run.of("range", "--from=2027-03-28", "--time-zone=Europe/Berlin", "--preset=Default")
                        .output())
                .isEqualTo(Run.of("range", "--from=2027-03-27T23:00Z", "--to=2027-03-28T22:00Z", "--preset=Default")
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
            range --from 2027-01-01 --time-zone Asia/Shangai --preset Default    | --time-zone is "Asia/Shangai"
            range --from 2027-01-01T00:00Z --preset Default                      | --to is missing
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

    @Test
    void aDatedPoolRunsOutOnlyWithinItsPeriod() {
        assertThat(usageAtNoon(750))
                .extracting(ResourceUsage::counter, ResourceUsage::runsOutAt)
                .containsExactly("20270111750", "2027-01-11T15:59:02Z");
        assertThat(usageAtNoon(250))
                .extracting(ResourceUsage::counter, ResourceUsage::runsOutAt)
                .containsExactly("20270111250", null);
    }

    /** The usage of a daily pool with three digits, which is ten days old. */
    private static ResourceUsage usageAtNoon(int number) {
        long nowMs = Instant.parse("2027-01-11T12:00:00Z").toEpochMilli();
        Period period = new Period(Period.Unit.Day, ZoneId.of("UTC"), 3);
        SegmentPool pool = new SegmentPool();
        pool.getMetadata().setNamespace("shop");
        pool.getMetadata().setName("orders");
        Ledger unused = new Ledger(
                "uid",
                true,
                true,
                nowMs,
                Ledger.RecoveryCause.None,
                Optional.empty(),
                new RangeAllocation(Specs.dated(period), 0, 0, nowMs),
                LedgerNotes.NONE);
        IdLedger ledger = IdLedger.of(
                pool.key(),
                new DatedLedger(unused, period)
                        .advanceTo(period.id(20270111, number))
                        .ledger());
        ledger.getMetadata().setCreationTimestamp("2027-01-01T00:00:00Z");
        return ResourceUsage.of(pool, Optional.of(ledger), List.of(), pod -> null, nowMs);
    }

    /** Writes resources, each given as its kind, name and spec. */
    private String manifest(String... resources) throws IOException {
        return Files.writeString(
                        dir.resolve("ids.yaml"),
                        Stream.of(resources)
                                .map(it -> "{apiVersion: firn.dev/v1alpha1, kind: %s, metadata: {name: %s}, spec: %s}"
                                        .formatted((Object[]) it.split(" ", 3)))
                                .collect(Collectors.joining("\n---\n")))
                .toString();
    }
}

package dev.firn.operator.reconcile;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.crds.IdGenerator;
import dev.firn.crds.SegmentPool;
import dev.firn.crds.SegmentPoolStatus;
import dev.firn.crds.StatusCondition;
import dev.firn.granter.ledger.HeartbeatPolicy;
import dev.firn.granter.ledger.LedgerEvidence;
import dev.firn.granter.ledger.LedgerSnapshot;
import dev.firn.granter.store.Allocation;
import dev.firn.granter.store.Declaration;
import dev.firn.granter.store.Holder;
import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.LedgerNotes;
import dev.firn.granter.store.PeriodCounters;
import dev.firn.granter.store.RangeAllocation;
import dev.firn.granter.store.Stored;
import dev.firn.granter.store.WorkerAllocation;
import dev.firn.granter.store.WorkerLease;
import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.Window;
import dev.firn.model.settings.CommonSettings;
import dev.firn.model.settings.GeneratorSettings;
import dev.firn.model.settings.Kind;
import dev.firn.model.settings.Layout;
import dev.firn.model.settings.Period;
import dev.firn.model.settings.PoolSettings;
import dev.firn.model.settings.Settings;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatusBuilderTest {
    private static final ResourceKey KEY = new ResourceKey("shop", "orders");
    private static final long NOW_MS = Instant.parse("2027-01-01T00:00:00Z").toEpochMilli();
    private static final WorkerAllocation WORKERS =
            new WorkerAllocation(GeneratorSettings.DEFAULT, NOW_MS, 0, Set.of());

    @Test
    void countsOnlyHoldersWhoseLeaseHasNotRunOut() {
        Optional<Holder> holder = Optional.of(new Holder(new Holder.Pod("shop", "web", "uid"), "token"));
        List<Stored<WorkerLease>> leases = List.of(
                new Stored<>("a", "1", new WorkerLease("a", holder, new Window(0, 0, NOW_MS + 1), 0)),
                new Stored<>("b", "1", new WorkerLease("b", holder, new Window(1, 0, NOW_MS), 0)),
                new Stored<>("c", "1", new WorkerLease("c", Optional.empty(), new Window(2, 0, NOW_MS + 1), 0)),
                new Stored<>("d", "1", new WorkerLease("restored", holder, new Window(3, 0, NOW_MS + 1), 0)));
        assertThat(new StatusBuilder(report(WORKERS, NOW_MS).snapshot(), Kind.IdGenerator, leases, Optional.empty())
                        .generatorStatus(generator())
                        .workers())
                .isEqualTo("1/1024");
    }

    @Test
    void announcesTheLayoutsEndAYearAheadAndThenRefuses() {
        long endMs = Layout.DEFAULT.endMs();
        long yearMs = Duration.ofDays(365).toMillis();
        assertThat(reasons(report(WORKERS, endMs - yearMs))).containsExactly("Granting", "PlentyLeft");
        assertThat(reasons(report(WORKERS, endMs - yearMs + 1))).containsExactly("Granting", "LayoutEnding");
        assertThat(reasons(report(WORKERS, endMs))).containsExactly("LayoutSpent", "LayoutEnding");
    }

    @ParameterizedTest
    @CsvSource({
        "1000, 0%, Granting, PlentyLeft",
        "1749, 74%, Granting, PlentyLeft",
        "1750, 75%, Granting, PoolNearlySpent",
        "1999, 99%, Granting, PoolNearlySpent",
        "2000, 100%, PoolSpent, PoolNearlySpent"
    })
    void saysHowFullAPoolIs(long counter, String used, String ready, String runningOut) {
        PoolSettings settings = new PoolSettings(
                OptionalLong.of(1001), 2000, 10, 1, 10, 1_000, 0, Optional.empty(), CommonSettings.DEFAULT);
        SegmentPool pool = new SegmentPool();
        pool.getMetadata().setGeneration(1L);
        SegmentPoolStatus status = report(new RangeAllocation(settings, counter, 9_999, NOW_MS), NOW_MS)
                .poolStatus(pool);
        assertThat(status.used()).isEqualTo(used);
        assertThat(status.conditions()).extracting(StatusCondition::reason).containsExactly(ready, runningOut);
    }

    @Test
    void movesATransitionTimeOnlyWhenTheStatusFlips() {
        IdGenerator generator = generator();
        generator.setStatus(report(WORKERS, NOW_MS).generatorStatus(generator));
        assertThat(report(WORKERS, NOW_MS + 60_000).generatorStatus(generator)).isEqualTo(generator.getStatus());

        assertThat(report(WORKERS, Instant.parse("2095-01-01T00:00:00Z").toEpochMilli())
                        .generatorStatus(generator)
                        .conditions())
                .extracting(StatusCondition::lastTransitionTime)
                .containsExactly("2027-01-01T00:00:00Z", "2095-01-01T00:00:00Z");
    }

    @Test
    void saysUntilWhenAFloorOrAStepOfTheClockStillShows() {
        LedgerNotes notes = LedgerNotes.NONE.withFloor(1, NOW_MS).withCatchUpAt(NOW_MS + 600_000);
        assertThat(readyMessage(report(WORKERS, notes, NOW_MS)))
                .contains("fetched earlier until 2027-01-01T00:01:30Z", "stepped back, so until 2027-01-01T00:10:00Z");
        assertThat(readyMessage(report(WORKERS, notes, NOW_MS + 600_000))).isEqualTo("Pods can draw IDs.");
    }

    @Test
    void isNotReadyWhileAGeneratorWaitsOutItsFence() {
        long fenceMs = NOW_MS + GeneratorSettings.DEFAULT.leaseDurationMs() + 10_000;
        WorkerAllocation fenced = new WorkerAllocation(GeneratorSettings.DEFAULT, fenceMs, fenceMs, Set.of());
        assertThat(reasons(report(fenced, NOW_MS))).startsWith("Recovering");
        assertThat(report(fenced, NOW_MS).needsPolling()).isTrue();
        assertThat(reasons(report(fenced, NOW_MS + 11_000))).startsWith("Granting");
    }

    @Test
    void announcesTheEndOfAPeriodsNumbersAndIsReadyAgainInTheNext() {
        Period period = new Period(Period.Unit.Day, ZoneOffset.UTC, 3);
        Allocation total = RangeAllocation.startingAt(PoolSettings.DEFAULT.withPeriod(period), 1, NOW_MS);
        SegmentPool pool = new SegmentPool();
        pool.getMetadata().setGeneration(1L);
        BiFunction<Long, Long, SegmentPoolStatus> status = (number, nowMs) -> report(
                        total,
                        LedgerNotes.NONE.withPeriods(new PeriodCounters(new TreeMap<>(Map.of(20270101L, number)), 0)),
                        nowMs)
                .poolStatus(pool);

        assertThat(status.apply(750L, NOW_MS).counter()).isEqualTo("20270101750");
        assertThat(status.apply(750L, NOW_MS).conditions())
                .extracting(StatusCondition::reason)
                .containsExactly("Granting", "PeriodNearlySpent");
        assertThat(status.apply(999L, NOW_MS).conditions().get(0).message())
                .contains("resumes by itself at 2027-01-02T00:00:00Z");
        assertThat(status.apply(999L, period.endMs(20270101)).conditions())
                .extracting(StatusCondition::reason)
                .containsExactly("Granting", "PlentyLeft");
    }

    private static String readyMessage(StatusBuilder report) {
        return report.generatorStatus(generator()).conditions().get(0).message();
    }

    private static List<String> reasons(StatusBuilder report) {
        return report.generatorStatus(generator()).conditions().stream()
                .map(StatusCondition::reason)
                .toList();
    }

    private static IdGenerator generator() {
        IdGenerator generator = new IdGenerator();
        generator.getMetadata().setGeneration(1L);
        return generator;
    }

    private static StatusBuilder report(Allocation allocation, long nowMs) {
        return report(allocation, LedgerNotes.NONE, nowMs);
    }

    private static StatusBuilder report(Allocation allocation, LedgerNotes notes, long nowMs) {
        Settings settings = allocation.settings();
        Ledger ledger =
                new Ledger("uid", true, true, nowMs, Ledger.RecoveryCause.None, Optional.empty(), allocation, notes);
        Declaration declaration = Declaration.of(settings.kind(), "1", 0, new Declaration.Valid(settings))
                .withStamp("uid", Optional.empty());
        return new StatusBuilder(
                new LedgerSnapshot(
                        KEY,
                        Optional.of(new Stored<>("uid", "1", ledger)),
                        List.of(declaration),
                        LedgerEvidence.cached(Optional.empty(), List.of()),
                        nowMs,
                        HeartbeatPolicy.CLUSTER),
                settings.kind(),
                List.of(),
                Optional.empty());
    }
}

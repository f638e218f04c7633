package dev.firn.granter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.granter.store.DatedLedger;
import dev.firn.granter.store.Holder;
import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.MemoryStore;
import dev.firn.granter.testing.TestCluster;
import dev.firn.granter.testing.TestPod;
import dev.firn.issuer.allocator.IdAllocator;
import dev.firn.model.protocol.Range;
import dev.firn.model.protocol.RangeGrant;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.Request;
import dev.firn.model.protocol.WireFormat;
import dev.firn.model.settings.ClusterShare;
import dev.firn.model.settings.Durations;
import dev.firn.model.settings.Period;
import dev.firn.model.settings.PoolSettings;
import dev.firn.model.testing.Catches;
import dev.firn.model.testing.Specs;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The tests begin on 2026-12-31 in the pool's time zone, 90 minutes before midnight, with the default settings for 6 digits. */
class DatedPoolTest {
    private static final long UNTIL_MIDNIGHT_MS = 90 * Durations.MINUTE_MS;
    private static final long TODAY = 20261231_000000L;
    private static final long TOMORROW = 20270101_000000L;

    private final TestCluster cluster = TestCluster.with(pool(6));

    @Test
    void tenQuietPodsKeepThreeHundredOrdersClose() {
        List<TestPod> pods = Stream.generate(cluster::newPod).limit(10).toList();
        Random random = new Random(1);
        cluster.pass(1_000);
        LongSummaryStatistics ids = new LongSummaryStatistics();
        for (int order = 0; order < 300; order++) {
            cluster.pass(random.nextInt(20_000));
            ids.accept(pods.get(random.nextInt(10)).next());
        }
        assertThat(ids.getMin()).isEqualTo(TODAY + 1);
        assertThat(ids.getMax()).isLessThan(TODAY + 600);
    }

    @Test
    void midnightNeedsNoOperatorAndARestartKeepsTheNextDaysRange() {
        TestPod pod = cluster.newPod();
        cluster.pass(UNTIL_MIDNIGHT_MS - 20 * Durations.MINUTE_MS);
        drawEachSecond(pod, 16 * 60);
        cluster.stopOperator();
        pod.restart();

        List<Long> ids = drawEachSecond(pod, 8 * 60);
        assertThat(ids.subList(0, 239)).allMatch(id -> id < TOMORROW);
        assertThat(ids.subList(239, 480))
                .isEqualTo(LongStream.rangeClosed(TOMORROW + 1, TOMORROW + 241)
                        .boxed()
                        .toList());
    }

    @Test
    void aClockThatStepsBackOrFarAheadChangesNoDate() {
        TestPod pod = cluster.newPod();
        pod.next();
        pod.clock.step(48 * Durations.HOUR_MS);
        assertThat(pod.next()).isEqualTo(TODAY + 2);
        pod.clock.step(-48 * Durations.HOUR_MS);

        cluster.pass(UNTIL_MIDNIGHT_MS);
        assertThat(pod.next()).isEqualTo(TOMORROW + 1);
        pod.clock.step(-3_000);
        assertThat(pod.next()).isEqualTo(TOMORROW + 2);
    }

    @Test
    void aMachineThatSleptThroughMidnightAsksForTheTimeBeforeItIssues() {
        TestPod pod = cluster.newPod();
        pod.next();
        pod.freeze();
        cluster.pass(2 * UNTIL_MIDNIGHT_MS);
        pod.clock.sleptFor(2 * UNTIL_MIDNIGHT_MS);

        assertThat(pod.next()).isEqualTo(TOMORROW + 1);
    }

    @Test
    void aSpentPeriodSaysWhenItResumesAndThenDoes() {
        TestCluster small = TestCluster.with(pool(2));
        TestPod pod = small.newPod();
        assertThat(pod.take(99).last()).isEqualTo(20261231_99L);
        assertThatThrownBy(pod::next).hasMessageContainingAll("PeriodSpent", "2027-01-01T01:30:00Z");

        small.pass(UNTIL_MIDNIGHT_MS - Durations.MINUTE_MS);
        small.stopOperator();
        small.pass(Durations.MINUTE_MS);
        assertThat(pod.next()).isEqualTo(20270101_01L);
    }

    @Test
    @Catches(value = "leaves-period-uncounted", failure = "Duplicate")
    void aRecoverySkipsInTodayAloneAndAtMostWhatTheRateAllowed() {
        cluster.newPod().next();
        MemoryStore.Snapshot snapshot = cluster.snapshot();
        TestPod pod = cluster.newPod();
        pod.take(80_000);
        cluster.pass(4 * Durations.MINUTE_MS);
        for (int round = 0; round < 3; round++) {
            pod.exchange(Integer.MAX_VALUE);
            pod.drain();
        }
        pod.freeze();

        cluster.restore(snapshot);
        cluster.pass(Durations.MINUTE_MS);
        assertThat(cluster.newPod().next()).isBetween(TODAY + 80_000, TODAY + 100_000);
        cluster.pass(UNTIL_MIDNIGHT_MS);
        assertThat(cluster.newPod().next()).as("tomorrow was not in doubt").isBetween(TOMORROW + 1, TOMORROW + 100);
    }

    @Test
    @Catches(value = "trusts-count-of-copied-ledger", failure = "the original's day")
    void aCopyThatSpentItsCountOnTomorrowSaysNothingOfToday() {
        long nowMs = cluster.clock.wallMs();
        Period period = pool(6).period().orElseThrow();
        Ledger branched = new DatedLedger(cluster.ledger(), period)
                .advanceTo(TOMORROW + 500)
                .ledger();
        DatedLedger copy = new DatedLedger(branched.withRecoveryCause(Ledger.RecoveryCause.Replaced), period);

        DatedLedger recovered = copy.recover(500, pool(6).maxRate(), nowMs, nowMs, OptionalLong.empty());

        assertThat(recovered.ranges(period.keyOf(TODAY), nowMs).counter())
                .as("the original's day may have had all 500")
                .isGreaterThanOrEqualTo(TODAY + 500);
    }

    @Test
    void aLostLedgerIsHeldAndAChosenFloorKeepsTheDayAlive() {
        TestPod pod = cluster.newPod();
        long last = pod.take(500).last();
        pod.stop();
        cluster.store.deleteLedger(Specs.ORDERS);
        assertThat(((Refusal) cluster.ask()).reason()).isEqualTo("LedgerReplaced");

        assertThat(cluster.recover(OptionalLong.of(500)).refusal())
                .as("no ID of this pool")
                .isPresent();
        cluster.recover(OptionalLong.of(last));
        assertThat(cluster.newPod().next()).isEqualTo(last + 1);
    }

    @Test
    @Catches(value = "grants-past-period-line", failure = "past the line")
    void aPeriodsNumberStaysWithinWhatARecoveryAssumes() {
        cluster.pass(UNTIL_MIDNIGHT_MS - 59 * Durations.MINUTE_MS);
        Holder holder = cluster.newHolder();
        long highest = 0;
        for (int round = 0; round < 10; round++) {
            Request.Grant request = new Request.Grant(Specs.ORDERS, holder.token(), OptionalInt.empty(), 1_000_000, 0)
                    .inPeriod(20270101);
            if (((Reply.Dated) cluster.operator()
                                    .granter
                                    .handle(holder.pod(), request)
                                    .join())
                            .outcome()
                    instanceof RangeGrant grant) {
                highest = grant.range().last();
            }
            cluster.pass(Durations.MINUTE_MS);
        }
        assertThat(highest).as("past the line").isEqualTo(TOMORROW + 3_600 * pool(6).maxRate());
    }

    @Test
    void aPeriodThatIsFarAheadOrNoDateIsRefused() {
        Holder holder = cluster.newHolder();
        for (long key : List.of(20270101L, 20261232L, Long.MAX_VALUE)) {
            Request.Grant request =
                    new Request.Grant(Specs.ORDERS, holder.token(), OptionalInt.empty(), 1, 0).inPeriod(key);
            Reply.Dated reply = (Reply.Dated) WireFormat.readReply(WireFormat.write(
                    cluster.operator().granter.handle(holder.pod(), request).join()));
            assertThat(((Refusal) reply.outcome()).reason()).isEqualTo("PeriodNotOpen");
        }
    }

    @Test
    @Catches(value = "takes-lower-range-ahead", failure = "a rewound counter")
    void aRangeOfTomorrowThatIsRepeatedOrOverlapsIsDropped() {
        TestPod pod = cluster.newPod();
        cluster.pass(Durations.MINUTE_MS);
        pod.freeze();
        cluster.pass(UNTIL_MIDNIGHT_MS - 2 * Durations.MINUTE_MS);
        List<IdAllocator.Exchange> exchanges = new ArrayList<>();
        List<Reply> replies = new ArrayList<>();
        for (int round = 0; round < 2; round++) {
            exchanges.add(pod.allocator().poll(0).orElseThrow());
            replies.add(pod.send(exchanges.get(round).request()));
            pod.allocator().accept(exchanges.get(round), replies.get(round));
            pod.restart();
            pod.freeze();
            cluster.pass(1_000);
        }
        pod.allocator().accept(exchanges.get(0), replies.get(0));

        Reply.Dated first = (Reply.Dated) replies.get(0);
        RangeGrant overlapping = new RangeGrant(
                ((RangeGrant) first.outcome()).ledgerUid(),
                first.token(),
                new Range(TOMORROW + 1, TOMORROW + 500),
                600_000,
                0,
                first.form());
        pod.allocator()
                .accept(
                        exchanges.get(0),
                        new Reply.Dated(
                                first.token(),
                                first.period(),
                                cluster.clock.wallMs(),
                                first.oldestOpenKey(),
                                first.key(),
                                first.form(),
                                overlapping));

        cluster.pass(Durations.MINUTE_MS);
        assertThat(pod.drain()).as("none from a rewound counter").isEqualTo(10);
    }

    @Test
    void aNewPoolWaitsForAStartAboveARawId() {
        TestCluster confirming = new TestCluster();
        confirming.store.confirmsNewPools = true;
        assertThat(confirming.declare(pool(6)).refusal().orElseThrow().detail())
                .contains("would begin at 20261231000001");

        assertThat(confirming.start(OptionalLong.of(81_234)).refusal())
                .as("a bare number names no day")
                .isPresent();
        confirming.start(OptionalLong.of(TODAY + 81_234));
        assertThat(confirming.newPod().next()).isEqualTo(TODAY + 81_235);
    }

    @Test
    void clustersShareEachPeriod() {
        List<Long> ids = new ArrayList<>();
        for (int index = 0; index < 3; index++) {
            ids.addAll(TestCluster.with(Specs.in(new ClusterShare(index, 3, false), pool(2)))
                    .newPod()
                    .list(33));
        }
        assertThat(ids)
                .containsExactlyInAnyOrderElementsOf(LongStream.rangeClosed(20261231_01L, 20261231_99L)
                        .boxed()
                        .toList());
    }

    @Test
    void thePeriodIsFrozenAndTheRateOnlyRises() {
        cluster.newPod().next();
        for (PoolSettings changed : List.of(pool(7), Specs.poolFrom(1))) {
            assertThat(cluster.declare(changed).refusal().orElseThrow().detail())
                    .contains("spec.period");
        }
        assertThat(cluster.declare(pool(6).withMaxRate(1))
                        .refusal()
                        .orElseThrow()
                        .detail())
                .contains("spec.maxRate");
        assertThat(cluster.ledger().notes().toAnnotations()).containsEntry("firn.dev/periods", "20261231=10;total=10");
    }

    private List<Long> drawEachSecond(TestPod pod, int seconds) {
        List<Long> ids = new ArrayList<>();
        for (int second = 0; second < seconds; second++) {
            cluster.pass(1_000);
            ids.add(pod.next());
        }
        return ids;
    }

    private static PoolSettings pool(int digits) {
        return Specs.dated(
                new Period(Period.Unit.Day, ZoneOffset.ofTotalSeconds((int) (-UNTIL_MIDNIGHT_MS / 1_000)), digits));
    }
}

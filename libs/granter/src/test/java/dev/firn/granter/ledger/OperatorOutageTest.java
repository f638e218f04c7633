package dev.firn.granter.ledger;

import static dev.firn.model.testing.Refusals.assertRefused;
import static dev.firn.model.testing.Specs.ORDERS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.granter.store.Declaration;
import dev.firn.granter.store.LeaderLease;
import dev.firn.granter.testing.TestCluster;
import dev.firn.model.protocol.RangeGrant;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Request;
import dev.firn.model.settings.Durations;
import dev.firn.model.settings.GeneratorSettings;
import dev.firn.model.settings.Layout;
import dev.firn.model.settings.PoolSettings;
import dev.firn.model.testing.Catches;
import dev.firn.model.testing.Specs;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OperatorOutageTest {
    private static final long OUTAGE_MS = 4 * Durations.MINUTE_MS;
    private static final long INT_MAX = Integer.MAX_VALUE;

    private final TestCluster cluster = new TestCluster();

    @ParameterizedTest
    @ValueSource(longs = {Long.MAX_VALUE, 99_999_999, Integer.MAX_VALUE})
    void aPoolContinuesFromItsCounterEvenAfterAWeekend(long max) {
        cluster.keepLeader();
        cluster.declare(Specs.pool(1, max, 10_000));
        cluster.drawOnce();
        long counter = cluster.ledger().reached();

        outage(60 * Durations.HOUR_MS);
        cluster.pass(Request.CheckIn.HEARD_WITHIN_MS + 1_000);
        assertThat(cluster.operator().sync().refusal()).isEmpty();
        assertRefused(Reason.Recovering, cluster.ask());
        cluster.pass(15_000);
        assertThat(cluster.drawOnce()).isEqualTo(counter + 1);
    }

    @Test
    void newSnowflakesCarryTheTrueTime() {
        cluster.keepLeader();
        cluster.declare(GeneratorSettings.DEFAULT);
        cluster.newPod().next();

        outage(OUTAGE_MS);
        cluster.pass(25_000);
        assertThat(Layout.DEFAULT
                        .decode(cluster.drawOnce())
                        .orElseThrow()
                        .time()
                        .toEpochMilli())
                .isEqualTo(cluster.clock.wallMs());
    }

    @Test
    void nothingIsGrantedUntilHoldersHaveHadTimeToCheckIn() {
        cluster.keepLeader();
        cluster.declare(Specs.poolFrom(1));
        outage(OUTAGE_MS);
        cluster.pass(Request.CheckIn.HEARD_WITHIN_MS - 1_000);
        assertRefused(Reason.Recovering, cluster.ask()).contains("check in");
        assertThat(cluster.ledger().isHeld()).isFalse();
    }

    @Test
    @Catches(value = "trusts-idle-leader", failure = "no elements")
    void aLeaderThatIsNewIdleOrPatientProvesNothing() {
        long nowMs = cluster.clock.wallMs();
        assertThat(new LeaderLease(nowMs - 300_000, nowMs, 15_000).provesUptime(nowMs - 240_000, nowMs, 10_000))
                .isTrue();
        assertThat(List.of(
                        new LeaderLease(nowMs - 245_000, nowMs, 15_000),
                        new LeaderLease(nowMs - 300_000, nowMs - 26_000, 15_000),
                        new LeaderLease(nowMs - 300_000, nowMs, 137_000)))
                .noneMatch(lease -> lease.provesUptime(nowMs - 240_000, nowMs, 10_000));
    }

    @ParameterizedTest
    @ValueSource(longs = {Long.MAX_VALUE, 99_999_999, Integer.MAX_VALUE})
    void withItsDefaultRateAPoolRecoversUnaskedFromADayWithoutAControlPlane(long max) {
        cluster.declare(Specs.pool(1, max, PoolSettings.defaultMaxRate(1, max)));
        cluster.drawOnce();
        outage(24 * Durations.HOUR_MS);
        assertThat(cluster.drawOnce()).isLessThan(max / 50);
    }

    @Test
    void aPoolInUseKeepsTheRateThatItHadByDefault() {
        cluster.declare(Specs.pool(1, INT_MAX, 10_000));
        cluster.drawOnce();
        PoolSettings byDefault = Specs.pool(1, INT_MAX, PoolSettings.defaultMaxRate(1, INT_MAX));
        cluster.store.declare(ORDERS, new Declaration.Valid(byDefault, false, true), 0);
        cluster.operator().sync();
        assertThat(((PoolSettings) cluster.ledger().allocation().settings()).maxRate())
                .isEqualTo(10_000);
    }

    @Test
    @Catches(value = "skips-past-int", failure = "RecoveryTooCostly")
    void aSkipPastTheLargestIntIsHeldUnlessMaxSaysThatItFits() {
        cluster.declare(Specs.poolFrom(1));
        cluster.drawOnce();
        outage(60 * Durations.HOUR_MS);
        assertRefused(Reason.RecoveryTooCostly, cluster.ask()).contains("2147483647", "spec.max");

        cluster.store.declare(ORDERS, new Declaration.Valid(Specs.poolFrom(1), false, true), 0);
        assertThat(cluster.drawOnce()).isGreaterThan(INT_MAX);
    }

    @ParameterizedTest
    @ValueSource(longs = {25, 100, 290, 320, 3_000})
    void aPoolGrantsAgainTenSecondsAfterARecovery(long idleSeconds) {
        cluster.declare(Specs.poolFrom(1));
        cluster.drawOnce();
        cluster.pass(idleSeconds * 1_000);
        outage(OUTAGE_MS);

        cluster.operator().sync();
        cluster.pass(10_200);
        assertThat(cluster.ask()).isInstanceOf(RangeGrant.class);
    }

    private void outage(long durationMs) {
        cluster.stopOperator();
        cluster.pass(Math.min(durationMs, OUTAGE_MS));
        cluster.clock.advance(durationMs - Math.min(durationMs, OUTAGE_MS));
        cluster.startOperator();
    }
}

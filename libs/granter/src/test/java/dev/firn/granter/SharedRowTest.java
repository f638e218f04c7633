package dev.firn.granter;

import static dev.firn.model.testing.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.granter.ledger.LedgerSnapshot;
import dev.firn.granter.store.Holder;
import dev.firn.granter.store.MemoryStore;
import dev.firn.granter.testing.TestCluster;
import dev.firn.model.protocol.Range;
import dev.firn.model.protocol.RangeGrant;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.RefusedException;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.Request;
import dev.firn.model.settings.ClusterShare;
import dev.firn.model.settings.CommonSettings;
import dev.firn.model.settings.PoolSettings;
import dev.firn.model.settings.SqlRow;
import dev.firn.model.testing.Specs;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SharedRowTest {
    private static final SqlRow ROW =
            new SqlRow(SqlRow.Dialect.MySQL, "db:3306", "leaf", "leaf_alloc", "order", "firn", SqlRow.Tls.Required);
    private static final PoolSettings SHARED = new PoolSettings(
            OptionalLong.of(1), Long.MAX_VALUE, 10_000, 100, 100, 1_000, 0, Optional.of(ROW), CommonSettings.DEFAULT);

    private final TestCluster cluster = TestCluster.with(SHARED);

    @Test
    void rangesComeFromTheRowAndOthersBlocksCostNoCredit() {
        cluster.sources.maxId = 5_000_000_000L;
        assertThat(grant()).isEqualTo(new Range(5_000_000_000L, 5_000_000_099L));
        Range leafs = cluster.sources.take(1_000_000_000);
        assertThat(grant().first()).isEqualTo(leafs.last() + 1);
    }

    @Test
    void aBlockBelowTheCounterIsDropped() {
        long last = Stream.generate(this::grant).limit(3).toList().get(2).last();
        cluster.sources.maxId = 51;
        assertThat(grant().first()).isGreaterThan(last);
    }

    @Test
    void aRestoredLedgerSkipsNothingSinceTheRowRemembers() {
        grant();
        MemoryStore.Snapshot snapshot = cluster.snapshot();
        long last = grant().last();
        cluster.pass(180_000);
        cluster.restore(snapshot);
        assertThat(grant().first()).isEqualTo(last + 1);
        assertThat(cluster.recoveries).hasSize(1);
    }

    @Test
    void aSlowDatabaseHoldsNoThread() {
        cluster.sources.awake = new CompletableFuture<>();
        Holder holder = cluster.newHolder();
        CompletableFuture<Reply> reply = cluster.operator()
                .granter
                .handle(holder.pod(), new Request.Grant(Specs.ORDERS, holder.token(), OptionalInt.empty(), 1, 0));
        assertThat(reply).isNotDone();
        cluster.sources.awake.complete(null);
        assertThat(reply.join()).isInstanceOf(RangeGrant.class);
    }

    @Test
    void aFailedDatabaseIsARefusalAndMovesNoCounter() {
        cluster.sources.awake =
                CompletableFuture.failedFuture(new RefusedException(Reason.DatabaseUnavailable.because("down")));
        assertRefused(Reason.DatabaseUnavailable, cluster.operator().ask(cluster.newHolder(), 1));
        assertThat(cluster.ledger().allocation().highWaterMark()).isZero();
    }

    @Test
    void leavingTheRowTakesAStartAboveTheCounter() {
        grant();
        cluster.sources.take(700);
        assertThat(cluster.declare(Specs.poolFrom(1)).conflict().orElseThrow())
                .contains("set spec.start to the row's max_id");
        cluster.declare(Specs.poolFrom(cluster.sources.maxId));
        closeRow();
        assertThat(grant().first()).isEqualTo(801);
    }

    @Test
    void aLeafServerThatReservesAroundTheHandoverMeetsNoIdOfThePool() {
        grant();
        cluster.declare(Specs.poolFrom(cluster.sources.maxId));
        Range leafs = cluster.sources.take(700);
        assertRefused(Reason.FrozenSettingChanged, cluster.ask()).contains("closing its row");
        assertRefused(Reason.FrozenSettingChanged, this::closeRow);

        cluster.declare(Specs.poolFrom(cluster.sources.maxId));
        closeRow();
        assertThat(grant().first()).isEqualTo(leafs.last() + 1);
        assertRefused(Reason.DatabaseUnavailable, () -> cluster.sources.take(700));
    }

    @Test
    void aRowWhoseDatabaseIsGoneIsLeftOnlyByNamingTheHighestId() {
        grant();
        cluster.declare(Specs.poolFrom(101));
        assertThat(cluster.start(OptionalLong.empty()).refusal()).isPresent();
        cluster.start(OptionalLong.of(900));
        assertThat(grant().first()).isEqualTo(901);
    }

    @Test
    void aClustersRangeStaysInsideItsBlock() {
        cluster.declare(Specs.in(new ClusterShare(2, 5, false), SHARED));
        for (int round = 0; round < 20; round++) {
            long leafsLast = cluster.sources.take(1 + round).last();
            Range range = grant();
            assertThat(range.first() % 5).isEqualTo(2);
            assertThat(range.size()).isEqualTo(100);
            assertThat(range.first()).isGreaterThan(leafsLast);
            assertThat(range.last()).isLessThan(cluster.sources.maxId);
        }
    }

    private LedgerSnapshot closeRow() {
        return cluster.operator().ledgers.syncAndCloseRow(Specs.ORDERS, cluster.sources);
    }

    private Range grant() {
        return ((RangeGrant) cluster.operator().ask(cluster.newHolder(), 1)).range();
    }
}

package dev.firn.granter.ledger;

import static dev.firn.model.testing.Refusals.assertRefused;
import static dev.firn.model.testing.Specs.ORDERS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.granter.store.Holder;
import dev.firn.granter.testing.TestCluster;
import dev.firn.granter.testing.TestPod;
import dev.firn.issuer.allocator.AllocatorStatus;
import dev.firn.model.ResourceKey;
import dev.firn.model.encoding.Format;
import dev.firn.model.protocol.OrderingLeaseNotice;
import dev.firn.model.protocol.Range;
import dev.firn.model.protocol.RangeGrant;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.Request;
import dev.firn.model.protocol.WorkerGrant;
import dev.firn.model.settings.ClusterShare;
import dev.firn.model.settings.CommonSettings;
import dev.firn.model.settings.Durations;
import dev.firn.model.settings.EncodingSettings;
import dev.firn.model.settings.GeneratorSettings;
import dev.firn.model.settings.Ordering;
import dev.firn.model.settings.Settings;
import dev.firn.model.testing.Catches;
import dev.firn.model.testing.Specs;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;

class MovedNameTest {
    private static final ResourceKey RENAMED = new ResourceKey("shop", "sales");

    private final TestCluster cluster = new TestCluster();

    @Test
    @Catches(value = "restarts-moved-name", failure = "to be greater than")
    void aRenamedPoolContinuesAboveItsOldNameAndSoDoesTheOldOneOnItsReturn() {
        cluster.declare(Specs.poolFrom(1));
        long last = rename(Specs.poolFrom(1));
        Range second = ((RangeGrant) askRenamed()).range();
        assertThat(second.first()).isGreaterThan(last);

        cluster.store.deleteDeclaration(RENAMED);
        cluster.operator().ledgers.sync(RENAMED);
        cluster.declare(Specs.poolFrom(1));
        assertThat(cluster.drawOnce()).isGreaterThan(second.last());
    }

    @Test
    @Catches(value = "keeps-ordering-lease-of-moved-name", failure = "two issuers")
    void whenANameReturnsToAnOrderedPoolItsGatewayWaitsOutTheOtherPoolsLease() {
        Settings ordered = Specs.poolFrom(1).withOrdering(Ordering.Global);
        cluster.declare(ordered);
        cluster.newGateway().stop();
        cluster.store.deleteDeclaration(ORDERS);
        cluster.operator().sync();
        cluster.store.declare(RENAMED, withOldName(Specs.poolFrom(1)));
        long last = ((RangeGrant) askRenamed()).range().last();

        cluster.store.deleteDeclaration(RENAMED);
        cluster.operator().ledgers.sync(RENAMED);
        cluster.declare(ordered);
        TestPod gateway = cluster.newGateway();
        assertThat(gateway.allocator().status().orderingRole())
                .as("two issuers")
                .contains(AllocatorStatus.OrderingRole.Waiting);
        cluster.pass(OrderingLeaseNotice.DURATION_MS);
        assertThat(gateway.next()).isGreaterThan(last);
    }

    @Test
    void aRenamedGeneratorStartsBeyondEveryWindowOfTheOldOne() {
        cluster.declare(Specs.workers(1));
        long ceilingMs = ((WorkerGrant) cluster.ask()).window().ceilingMs();
        cluster.store.deleteDeclaration(ORDERS);
        cluster.operator().sync();

        cluster.store.declare(RENAMED, withOldName(Specs.workers(1)));
        cluster.operator().ledgers.sync(RENAMED);
        cluster.pass(2 * Durations.MINUTE_MS);
        assertThat(((WorkerGrant) askRenamed()).window().floorMs()).isGreaterThanOrEqualTo(ceilingMs);
    }

    @Test
    void aNameStaysWithAResourceThatDroppedItWhileThatResourceExists() {
        CommonSettings aliased =
                new CommonSettings(List.of(), List.of("order_id"), EncodingSettings.PLAIN, ClusterShare.WHOLE);
        cluster.declare(Specs.with(aliased, Specs.poolFrom(1)));
        cluster.drawOnce();
        cluster.declare(Specs.poolFrom(1));

        cluster.store.declare(RENAMED, Specs.with(aliased, Specs.poolFrom(1)));
        assertRefused(Reason.NameTaken, askRenamed())
                .contains("shop/orders has served the name order_id", "delete shop/orders");
    }

    @Test
    @Catches(value = "takes-name-from-unused-ledger", failure = "Refusal")
    void aDeletedResourceThatHasGrantedNothingKeepsItsNameUntilItsLedgerIsStopped() {
        cluster.declare(Specs.poolFrom(1));
        cluster.store.deleteDeclaration(ORDERS);
        cluster.store.declare(RENAMED, withOldName(Specs.poolFrom(1)));
        assertRefused(Reason.NameTaken, askRenamed());

        cluster.operator().sync();
        assertThat(((RangeGrant) askRenamed()).range().first()).isEqualTo(1);
    }

    @Test
    void aResourceThatCannotGoAboveTheOldOneIsRefused() {
        cluster.declare(GeneratorSettings.DEFAULT);
        rename(Specs.pool(1, Integer.MAX_VALUE, 100));
        assertRefused(Reason.NameTaken, askRenamed()).contains("cannot continue above");
    }

    @Test
    void anotherEncodingIsRefused() {
        cluster.declare(Specs.encoded(new EncodingSettings(Format.Decimal, "1", Optional.empty()), Specs.poolFrom(1)));
        rename(Specs.poolFrom(1));
        assertRefused(Reason.NameTaken, askRenamed()).contains("spec.encoding.prefix");
    }

    @Test
    @Catches(value = "takes-name-from-ledger-in-doubt", failure = "Refusal")
    void aLedgerInDoubtHandsNoNameOver() {
        cluster.declare(Specs.poolFrom(1));
        cluster.drawOnce();
        cluster.store.deleteLedger(ORDERS);
        cluster.operator().sync();
        cluster.store.deleteDeclaration(ORDERS);
        cluster.operator().sync();

        cluster.store.declare(RENAMED, withOldName(Specs.poolFrom(1)));
        assertRefused(Reason.NameTaken, askRenamed()).contains("firn recover");
    }

    /** Returns an ID that the old resource issued. */
    private long rename(Settings next) {
        long last = cluster.drawOnce();
        cluster.store.deleteDeclaration(ORDERS);
        cluster.operator().sync();
        cluster.store.declare(RENAMED, withOldName(next));
        return last;
    }

    private static Settings withOldName(Settings settings) {
        return Specs.with(
                new CommonSettings(List.of(), List.of(ORDERS.name()), EncodingSettings.PLAIN, ClusterShare.WHOLE),
                settings);
    }

    private Reply askRenamed() {
        Holder holder = cluster.newHolder();
        return cluster.operator()
                .granter
                .handle(holder.pod(), new Request.Grant(RENAMED, holder.token(), OptionalInt.empty(), 1, 0))
                .join();
    }
}

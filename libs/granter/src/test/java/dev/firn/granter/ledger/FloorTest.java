package dev.firn.granter.ledger;

import static dev.firn.model.testing.Specs.ORDERS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.granter.store.MemoryStore;
import dev.firn.granter.testing.TestCluster;
import dev.firn.granter.testing.TestPod;
import dev.firn.issuer.allocator.IdAllocator;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.Request;
import dev.firn.model.settings.Durations;
import dev.firn.model.testing.Specs;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

/** Running pods drop what they fetched before a floor was raised. */
class FloorTest {
    private final TestCluster cluster = TestCluster.with(Specs.poolFrom(1));
    private final TestPod idle = cluster.newPod();

    @Test
    void afterStartIsRaised() {
        idle.next();
        cluster.declare(Specs.poolFrom(5_000_000));
        cluster.pass(Request.CheckIn.HEARD_WITHIN_MS);
        assertThat(idle.next()).isEqualTo(5_000_000);
    }

    @Test
    void afterARecoveryWithAFloorEvenAcrossARestart() {
        idle.next();
        cluster.store.deleteLedger(ORDERS);
        cluster.operator().sync();
        cluster.recover(OptionalLong.of(7_000_000));
        cluster.pass(Request.CheckIn.HEARD_WITHIN_MS);
        idle.restart();
        assertThat(idle.next()).isGreaterThan(7_000_000);
    }

    @Test
    void butNotAfterARecoveryFromARestore() {
        idle.next();
        MemoryStore.Snapshot snapshot = cluster.snapshot();
        cluster.pass(3 * Durations.MINUTE_MS);
        cluster.restore(snapshot);
        cluster.pass(3 * Durations.MINUTE_MS);
        assertThat(idle.next()).isEqualTo(2);
    }

    @Test
    void aCheckInWritesNothing() {
        idle.next();
        cluster.clock.advance(Request.CheckIn.PERIOD_MS);
        int writes = cluster.operator().store.writes();
        IdAllocator.Exchange exchange = idle.allocator().poll(0).orElseThrow();
        assertThat(idle.send(exchange.request())).isInstanceOf(Reply.CheckedIn.class);
        assertThat(cluster.operator().store.writes()).isEqualTo(writes);
    }
}

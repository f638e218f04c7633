package dev.firn.granter.testing;

import dev.firn.granter.Granter;
import dev.firn.granter.ledger.LedgerManager;
import dev.firn.granter.ledger.LedgerSnapshot;
import dev.firn.granter.ledger.RewindDetector;
import dev.firn.granter.store.Holder;
import dev.firn.granter.store.Mark;
import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.Request;
import dev.firn.model.testing.FakeClock;
import dev.firn.model.testing.Specs;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.Executor;

/** An operator replica whose tasks run on the caller's thread. */
public final class TestReplica {
    public final FakeClock clock;
    public final HookedStore store;
    public final LedgerManager ledgers;
    public final Granter granter;

    public final RewindDetector detector;

    TestReplica(TestCluster cluster, Executor executor, Map<ResourceKey, Mark> earlier) {
        detector = new RewindDetector(earlier);
        clock = cluster.clock.anotherMachine();
        store = new HookedStore(cluster.store);
        ledgers = new LedgerManager(
                store,
                cluster.store,
                cluster.store,
                clock::wallMs,
                cluster.heartbeats,
                detector,
                (resource, before, after) -> cluster.recoveries.add(after));
        granter =
                new Granter(store, ledgers, cluster.sources.sources(), clock::wallMs, clock, cluster.random, executor);
    }

    public LedgerSnapshot sync() {
        return ledgers.sync(Specs.ORDERS);
    }

    public Reply ask(Holder holder, long needed) {
        Request.Grant request = new Request.Grant(Specs.ORDERS, holder.token(), OptionalInt.empty(), needed, 0);
        return granter.handle(holder.pod(), request).join();
    }

    public Reply release(Holder holder, long unusedFromMs) {
        return granter.handle(
                        holder.pod(),
                        new Request.Release(Specs.ORDERS, holder.token(), OptionalInt.empty(), unusedFromMs))
                .join();
    }
}

package dev.firn.e2e.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.crds.IdLedger;
import dev.firn.e2e.harness.Cluster;
import dev.firn.e2e.harness.Waits;
import dev.firn.granter.store.Ledger;
import dev.firn.model.ResourceKey;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Watches the API server, and keeps each version of each ledger from now on. */
final class LedgerVersions implements ResourceEventHandler<IdLedger>, AutoCloseable {
    private final Queue<IdLedger> versions = new ConcurrentLinkedQueue<>();
    private final Cluster cluster;
    private final SharedIndexInformer<IdLedger> informer;

    LedgerVersions(Cluster cluster) {
        this.cluster = cluster;
        this.informer = cluster.client().resources(IdLedger.class).inform(this);
    }

    /** Oldest first, and up to the present one at least. */
    List<Ledger> of(ResourceKey resource) {
        Ledger present = cluster.ledger(resource);
        Waits.until("the watch has caught up", () -> assertThat(seen(resource)).contains(present));
        return seen(resource);
    }

    @Override
    public void onAdd(IdLedger ledger) {
        versions.add(ledger);
    }

    @Override
    public void onUpdate(IdLedger before, IdLedger after) {
        versions.add(after);
    }

    @Override
    public void onDelete(IdLedger ledger, boolean finalStateUnknown) {
        versions.add(ledger);
    }

    @Override
    public void close() {
        informer.close();
    }

    private List<Ledger> seen(ResourceKey resource) {
        return versions.stream()
                .filter(it -> it.key().equals(resource))
                .map(it -> it.stored().value())
                .toList();
    }
}

package dev.firn.e2e.harness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.crds.Leases;
import dev.firn.granter.store.WorkerLease;
import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.Window;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.client.Watch;
import io.fabric8.kubernetes.client.Watcher;
import io.fabric8.kubernetes.client.WatcherException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.LongStream;

/** Watches the Leases of a generator with the default layout, and records every window that they gave to each pod. */
public final class LeaseHistory implements AutoCloseable {
    private final Map<String, List<Window>> byPodUid = new ConcurrentHashMap<>();
    private final Watch watch;

    public LeaseHistory(Cluster cluster, ResourceKey generator) {
        var leases = cluster.client()
                .leases()
                .inNamespace(Cluster.OPERATOR_NAMESPACE)
                .withLabels(Leases.selector(generator));
        this.watch = leases.withResourceVersion(leases.list().getMetadata().getResourceVersion())
                .watch(new Watcher<>() {
                    @Override
                    public void eventReceived(Action action, Lease object) {
                        WorkerLease lease = Leases.stored(object).value();
                        lease.holder()
                                .ifPresent(holder -> byPodUid.computeIfAbsent(
                                                holder.pod().uid(), uid -> new CopyOnWriteArrayList<>())
                                        .add(lease.window()));
                    }

                    @Override
                    public void onClose(WatcherException cause) {
                        byPodUid.clear(); // The history has a gap, so every later check must fail.
                    }
                });
    }

    /** Asserts that each ID's workerId and time lie in a window that a Lease gave to its pod. */
    public void assertCovers(Answer answer) {
        List<Window> windows = byPodUid.getOrDefault(answer.label().podUid(), List.of());
        long epochMs = Instant.parse("2026-01-01T00:00:00Z").toEpochMilli();
        LongStream strays = answer.ids()
                .map(id -> id >> 12)
                .distinct()
                .filter(high -> windows.stream()
                        .noneMatch(window -> window.workerId() == (high & 1023)
                                && window.floorMs() <= epochMs + (high >> 10)
                                && epochMs + (high >> 10) < window.ceilingMs()));
        assertThat(strays).as("IDs of %s outside %s", answer, windows).isEmpty();
    }

    @Override
    public void close() {
        watch.close();
    }
}

package dev.firn.crds;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.granter.store.Holder;
import dev.firn.granter.store.WorkerLease;
import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.Window;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LeasesTest {
    private static final ResourceKey ORDERS = new ResourceKey("shop", "orders");
    private static final WorkerLease HELD = new WorkerLease(
            "uid-1",
            Optional.of(new Holder(new Holder.Pod("shop", "web-1", "pod-uid"), "token")),
            new Window(5, 1_800_000_000_001L, 1_800_000_660_000L),
            1_800_000_060_000L);

    @Test
    void writesTheReleasedFormat() {
        Lease lease = Leases.of(ORDERS, HELD);
        assertThat(lease.getMetadata().getName()).isEqualTo("shop.orders.5");
        assertThat(lease.getMetadata().getOwnerReferences()).isEmpty();
        assertThat(lease.getMetadata().getAnnotations())
                .isEqualTo(Map.of(
                        "firn.dev/lease-uid", "uid-1",
                        "firn.dev/holder", "shop/web-1/pod-uid/token",
                        "firn.dev/floor", "2027-01-15T08:00:00.001Z",
                        "firn.dev/ceiling", "2027-01-15T08:11:00Z",
                        "firn.dev/written-at", "2027-01-15T08:01:00Z"));
        assertThat(lease.getSpec().getHolderIdentity()).isEqualTo("shop/web-1");
        assertThat(lease.getSpec().getLeaseDurationSeconds()).isEqualTo(600);
        assertThat(Leases.resource(lease)).isEqualTo(ORDERS);
    }

    @Test
    void ignoresOtherToolsAnnotations() {
        Lease lease = stored();
        lease.getMetadata().getAnnotations().put("example.com/note", "x");
        assertThat(Leases.stored(lease).value()).isEqualTo(HELD);
    }

    @ParameterizedTest
    @ValueSource(strings = {"lease-uid", "holder", "floor", "ceiling", "written-at"})
    void countsALeaseAsBlankOnceAnAnnotationIsGoneOrMangled(String name) {
        Lease lease = stored();
        assertThat(WorkerLease.isBlank(Leases.stored(lease))).isFalse();
        lease.getMetadata().getAnnotations().put("firn.dev/" + name, "oops");
        assertThat(WorkerLease.isBlank(Leases.stored(lease))).isTrue();
        lease.getMetadata().getAnnotations().remove("firn.dev/" + name);
        assertThat(WorkerLease.isBlank(Leases.stored(lease))).isTrue();
    }

    @Test
    void writesWorkerIdsAsSpans() {
        Set<Integer> workerIds = Set.of(0, 1, 2, 4, 7, 8, 1023);
        assertThat(WorkerIdRanges.format(workerIds)).isEqualTo("0-2,4,7-8,1023");
        assertThat(WorkerIdRanges.parse("0-2,4,7-8,1023")).isEqualTo(workerIds);
        assertThat(WorkerIdRanges.parse(WorkerIdRanges.format(Set.of()))).isEmpty();
    }

    private static Lease stored() {
        Lease lease = Leases.of(ORDERS, HELD);
        lease.getMetadata().setUid("uid-1");
        lease.getMetadata().setResourceVersion("1");
        return lease;
    }
}

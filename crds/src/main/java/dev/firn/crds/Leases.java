package dev.firn.crds;

import dev.firn.granter.store.Holder;
import dev.firn.granter.store.Stored;
import dev.firn.granter.store.WorkerLease;
import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.Window;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseBuilder;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Converts between a {@link WorkerLease} and a Kubernetes Lease. The grant is stored in annotations. The standard
 * fields are filled only so that {@code kubectl get leases} names the pod. Every later release must read this form.
 */
public final class Leases {
    public static final String NAMESPACE_LABEL = "firn.dev/namespace";
    public static final String RESOURCE_LABEL = "firn.dev/resource";

    private static final String LEASE_UID = "firn.dev/lease-uid";
    private static final String FLOOR = "firn.dev/floor";
    private static final String CEILING = "firn.dev/ceiling";
    private static final String WRITTEN_AT = "firn.dev/written-at";
    private static final String HOLDER = "firn.dev/holder";
    private static final Set<String> ANNOTATIONS = Set.of(LEASE_UID, FLOOR, CEILING, WRITTEN_AT, HOLDER);

    /** The holder annotation has a namespace, a pod name, a pod UID and a token. */
    private static final int HOLDER_PARTS = 4;

    private Leases() {}

    public static String name(ResourceKey resource, int workerId) {
        return resource.ledgerName() + "." + workerId;
    }

    public static Map<String, String> selector(ResourceKey resource) {
        return Map.of(NAMESPACE_LABEL, resource.namespace(), RESOURCE_LABEL, resource.name());
    }

    public static ResourceKey resource(Lease lease) {
        String name = lease.getMetadata().getName();
        return ResourceKey.parse(name.substring(0, name.lastIndexOf('.')).replace('.', '/'));
    }

    public static int workerId(Lease lease) {
        String name = lease.getMetadata().getName();
        return Integer.parseInt(name.substring(name.lastIndexOf('.') + 1));
    }

    public static Lease of(ResourceKey resource, WorkerLease lease) {
        long durationMs = lease.window().ceilingMs() - lease.writtenAtMs();
        return new LeaseBuilder()
                .withNewMetadata()
                .withName(name(resource, lease.workerId()))
                .addToLabels(selector(resource))
                // Backups must skip Leases. A restore that patched an old grant over a live Lease would keep its UID,
                // and so go unnoticed.
                .addToLabels("velero.io/exclude-from-backup", "true")
                .withAnnotations(annotations(lease))
                .endMetadata()
                .withNewSpec()
                .withHolderIdentity(lease.holder()
                        .map(holder ->
                                holder.pod().namespace() + "/" + holder.pod().name())
                        .orElse(null))
                .withRenewTime(Instant.ofEpochMilli(lease.writtenAtMs()).atZone(ZoneOffset.UTC))
                .withLeaseDurationSeconds((int) Math.max(1, Math.min(Integer.MAX_VALUE, durationMs / 1_000)))
                .endSpec()
                .build();
    }

    /** Reads a Lease. If its annotations were removed or damaged, its past is unknown, so it reads as a blank Lease. */
    public static Stored<WorkerLease> stored(Lease lease) {
        int workerId = workerId(lease);
        WorkerLease value;
        try {
            value = read(workerId, lease.getMetadata().getAnnotations());
        } catch (IllegalArgumentException mangled) {
            value = unreadable(workerId);
        }
        return new Stored<>(lease.getMetadata().getUid(), lease.getMetadata().getResourceVersion(), value);
    }

    /** Returns the annotations that the Lease behind this value must have had. For a damaged Lease, none are known. */
    public static Map<String, String> knownAnnotations(WorkerLease read) {
        return read.equals(unreadable(read.workerId())) ? Map.of() : annotations(read);
    }

    private static WorkerLease unreadable(int workerId) {
        return WorkerLease.blank(workerId, 0);
    }

    private static Map<String, String> annotations(WorkerLease lease) {
        return new TreeMap<>(Map.of(
                LEASE_UID, lease.recordedUid(),
                FLOOR, SpecFields.time(lease.window().floorMs()),
                CEILING, SpecFields.time(lease.window().ceilingMs()),
                WRITTEN_AT, SpecFields.time(lease.writtenAtMs()),
                HOLDER,
                        lease.holder()
                                .map(it -> String.join(
                                        "/",
                                        it.pod().namespace(),
                                        it.pod().name(),
                                        it.pod().uid(),
                                        it.token()))
                                .orElse("")));
    }

    private static WorkerLease read(int workerId, Map<String, String> found) {
        Map<String, String> own = new TreeMap<>(found);
        own.keySet().retainAll(ANNOTATIONS);
        String[] holder = own.getOrDefault(HOLDER, "").split("/", -1);
        WorkerLease lease = new WorkerLease(
                own.getOrDefault(LEASE_UID, ""),
                holder.length == HOLDER_PARTS
                        ? Optional.of(new Holder(new Holder.Pod(holder[0], holder[1], holder[2]), holder[3]))
                        : Optional.empty(),
                new Window(
                        workerId,
                        SpecFields.timeMs(FLOOR, own.getOrDefault(FLOOR, "")),
                        SpecFields.timeMs(CEILING, own.getOrDefault(CEILING, ""))),
                SpecFields.timeMs(WRITTEN_AT, own.getOrDefault(WRITTEN_AT, "")));
        return annotations(lease).equals(own) ? lease : unreadable(workerId);
    }
}

package dev.firn.crds;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.LedgerNotes;
import dev.firn.granter.store.StoreException;
import dev.firn.granter.store.Stored;
import dev.firn.model.ResourceKey;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;

/** The cluster-scoped custom resource that stores a {@link Ledger}. */
@Group(FirnResource.GROUP)
@Version(FirnResource.VERSION)
@JsonClassDescription(
        "What one IdGenerator or SegmentPool has reserved. It outlives the resource. Only the operator writes it.")
@KubectlColumn(name = "Declared", path = ".spec.declared", type = "boolean")
@KubectlColumn(name = "Doubt", path = ".spec.doubt")
@KubectlColumn(name = "Counter", path = ".spec.pool.counter")
@KubectlColumn(name = "Horizon", path = ".spec.generator.horizon")
@KubectlColumn(name = "Heartbeat", path = ".spec.heartbeat", type = "date")
@KubectlColumn(name = "Age", path = ".metadata.creationTimestamp", type = "date")
public final class IdLedger extends CustomResource<IdLedgerSpec, Void> {
    private static final long serialVersionUID = 1L;

    public static IdLedger of(ResourceKey resource, Ledger ledger) {
        IdLedger object = new IdLedger();
        object.getMetadata().setName(resource.ledgerName());
        object.getMetadata().setAnnotations(ledger.notes().toAnnotations());
        object.setSpec(IdLedgerSpec.of(ledger));
        return object;
    }

    public static IdLedger of(ResourceKey resource, Stored<Ledger> stored) {
        IdLedger object = of(resource, stored.value());
        object.getMetadata().setUid(stored.uid());
        object.getMetadata().setResourceVersion(stored.version());
        return object;
    }

    public ResourceKey key() {
        return ResourceKey.parse(getMetadata().getName().replace('.', '/'));
    }

    public Stored<Ledger> stored() {
        return new Stored<>(
                getMetadata().getUid(),
                getMetadata().getResourceVersion(),
                getSpec().ledger(notes()));
    }

    private LedgerNotes notes() {
        try {
            return LedgerNotes.fromAnnotations(getMetadata().getAnnotations());
        } catch (IllegalArgumentException mangled) {
            throw new StoreException(
                    "IdLedger %s has a damaged firn.dev annotation (%s): delete the ledger, then run firn recover"
                            .formatted(getMetadata().getName(), mangled.getMessage()),
                    mangled);
        }
    }
}

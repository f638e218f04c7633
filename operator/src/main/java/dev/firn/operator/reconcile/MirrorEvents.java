package dev.firn.operator.reconcile;

import dev.firn.model.ResourceKey;
import dev.firn.operator.kubernetes.Mirror;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.processing.event.Event;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.AbstractEventSource;
import java.util.Set;

/** Wakes a resource when its ledger, its holders or the claims to its names change. */
final class MirrorEvents<ResourceT extends HasMetadata> extends AbstractEventSource<Void, ResourceT> {
    private MirrorEvents() {
        super(Void.class);
    }

    static <ResourceT extends HasMetadata> MirrorEvents<ResourceT> of(Mirror mirror) {
        MirrorEvents<ResourceT> events = new MirrorEvents<>();
        mirror.onChange(events::wake);
        return events;
    }

    @Override
    public Set<Void> getSecondaryResources(ResourceT primary) {
        return Set.of();
    }

    private void wake(ResourceKey resource) {
        if (isRunning()) {
            getEventHandler().handleEvent(new Event(new ResourceID(resource.name(), resource.namespace())));
        }
    }
}

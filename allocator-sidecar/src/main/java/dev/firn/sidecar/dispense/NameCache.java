package dev.firn.sidecar.dispense;

import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.RefusedException;
import java.util.Map;

/** Where a pod's dispensers come from, and where the names that it has learnt are kept for its next process. */
public interface NameCache {
    /** Throws {@link RefusedException} if it cannot keep a checkpoint. */
    RequestQueue open(ResourceKey resource);

    Map<String, ResourceKey> learnt();

    /** Best effort: a name that is lost is looked up again. */
    void keep(Map<String, ResourceKey> learnt);
}

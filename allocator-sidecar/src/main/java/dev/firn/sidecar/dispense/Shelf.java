package dev.firn.sidecar.dispense;

import dev.firn.core.ResourceKey;
import dev.firn.core.protocol.RefusedException;
import java.util.Map;

/** Where a pod's dispensers come from, and where the names that it has learnt are kept for its next process. */
public interface Shelf {
    /** Throws {@link RefusedException} if it cannot keep a checkpoint. */
    Dispenser open(ResourceKey resource);

    Map<String, ResourceKey> learnt();

    /** Best effort: a name that is lost is looked up again. */
    void keep(Map<String, ResourceKey> learnt);
}

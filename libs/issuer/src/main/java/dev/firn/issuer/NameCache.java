package dev.firn.issuer;

import dev.firn.model.ResourceKey;
import java.util.Map;

/** Keeps the names that a holder has looked up, so that it still knows them after a restart during an outage. */
public interface NameCache {
    Map<String, ResourceKey> load();

    /** Replaces what is kept. A failure does no harm, since a name that is lost is looked up again. */
    void save(Map<String, ResourceKey> names);
}

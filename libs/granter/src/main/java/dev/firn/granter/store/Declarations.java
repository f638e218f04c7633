package dev.firn.granter.store;

import dev.firn.model.ResourceKey;
import java.util.List;

/** The resources that users have declared. Reads and writes behave as in {@link Store}. */
public interface Declarations {
    /** Reads the resources of this name, of which there is at most one of each kind. */
    List<Declaration> read(ResourceKey resource);

    /** Writes the stamp, the mark and the requests of {@code next}. Conflicts unless the resource is as it was read. */
    void annotate(ResourceKey resource, Declaration read, Declaration next);
}

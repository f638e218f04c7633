package dev.firn.core.store;

import dev.firn.core.ResourceKey;
import java.util.List;

/** The resources that users have declared. Reads and writes behave as in {@link Store}. */
public interface Declarations {
    /** At most one of each kind. */
    List<Declaration> read(ResourceKey resource);

    /** Sets the stamp and removes any recovery request. Conflicts unless the resource is still as it was read. */
    void stamp(ResourceKey resource, Declaration read, String ledgerUid);
}

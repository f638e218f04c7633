package dev.firn.crds;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the statuses of both kinds share. */
public interface FirnStatus {
    @Nullable
    List<StatusCondition> conditions();
}

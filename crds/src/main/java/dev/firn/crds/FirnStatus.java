package dev.firn.crds;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The fields that the statuses of IdGenerator and SegmentPool share. */
public interface FirnStatus {
    @Nullable
    List<StatusCondition> conditions();
}

package dev.firn.crds;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_NULL)
public record SegmentPoolStatus(
        @JsonPropertyDescription("Whether it grants, and whether over 75% of it is used.") @Nullable
        List<StatusCondition> conditions,

        @JsonPropertyDescription("The last ID handed to a pod, up to a minute ago. Only a copy: the IdLedger decides.")
        @Nullable
        String counter,

        @JsonPropertyDescription("The share of the IDs from start to max that is gone.") @Nullable
        String used)
        implements FirnStatus {}

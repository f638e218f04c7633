package dev.firn.crds;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_NULL)
public record IdGeneratorStatus(
        @JsonPropertyDescription("Whether it grants, and whether its layout ends within a year.") @Nullable
        List<StatusCondition> conditions,

        @JsonPropertyDescription("How many workerIds are leased, out of how many.") @Nullable
        String workers,

        @JsonPropertyDescription("When the layout runs out of ticks.") @Nullable
        String layoutEndsAt)
        implements FirnStatus {}

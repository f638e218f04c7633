package dev.firn.crds;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;

/** A standard Kubernetes condition, declared here so that its fields have descriptions. */
public record StatusCondition(
        @Required @JsonPropertyDescription("Ready, or RunningOut.")
        String type,

        @Required @JsonPropertyDescription("True or False.") String status,

        @Required @JsonPropertyDescription("The cause, as one CamelCase word.")
        String reason,

        @Required @JsonPropertyDescription("The cause and the remedy.")
        String message,

        @Required @JsonPropertyDescription("The generation of the spec that this describes.")
        long observedGeneration,

        @Required @JsonPropertyDescription("When the status last changed.")
        String lastTransitionTime) {
    public static final String READY = "Ready";
    public static final String RUNNING_OUT = "RunningOut";
}

package dev.firn.client;

import java.util.Map;
import java.util.TreeMap;

/**
 * The sidecar's health, in the form that the Spring and Quarkus health checks report.
 *
 * @param up whether the sidecar has IDs for every name, which stays true through a short outage of the operator
 * @param names each name's state, in words
 * @param summary the clock's health under {@code clock}, or the failure under {@code error} if the sidecar did not
 *     answer
 */
public record FirnHealth(boolean up, Map<String, String> names, Map<String, String> summary) {
    /** Asks the sidecar once, and waits up to 2 seconds for its answer. */
    public static FirnHealth of(Firn firn) {
        try {
            return of(firn.status());
        } catch (FirnException failure) {
            return new FirnHealth(false, Map.of(), Map.of("error", String.valueOf(failure.getMessage())));
        }
    }

    static FirnHealth of(SidecarStatus status) {
        Map<String, String> names = new TreeMap<>();
        status.names().forEach((name, state) -> names.put(name, describe(state)));
        return new FirnHealth(status.isReady(), names, Map.of("clock", status.clockHealth()));
    }

    private static String describe(SidecarStatus.Name state) {
        return (state.ready() ? "Ready" : "Not ready")
                + state.problem().map(problem -> ". " + problem).orElse("");
    }
}

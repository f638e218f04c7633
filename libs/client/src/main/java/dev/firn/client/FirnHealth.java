package dev.firn.client;

import java.util.Map;
import java.util.TreeMap;

/**
 * What a framework's health check reports.
 *
 * @param up while the sidecar has IDs for every name, as it does through a short outage of the operator
 * @param names each name's state, in words
 * @param summary the {@code clock}'s health, or the {@code error} if the sidecar did not answer
 */
public record FirnHealth(boolean up, Map<String, String> names, Map<String, String> summary) {
    /** Asks the sidecar once, for up to 2 seconds. */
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

package dev.firn.client;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The sidecar's report on each of its names and on its clock.
 *
 * @param clockHealth {@code Synchronized}, {@code Unsynchronized} or {@code Unknown}
 */
public record SidecarStatus(Map<String, Name> names, String clockHealth) {
    /**
     * The state of one name.
     *
     * @param ready whether the sidecar has IDs for the name now
     * @param kind {@code IdGenerator} or {@code SegmentPool}; empty before the first grant
     * @param problem why the last request for a grant failed; the name may still be ready
     */
    public record Name(boolean ready, Optional<String> kind, Optional<Problem> problem) {}

    public SidecarStatus {
        names = Collections.unmodifiableMap(new LinkedHashMap<>(names));
    }

    public boolean isReady() {
        return names.values().stream().allMatch(Name::ready);
    }
}

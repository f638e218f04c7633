package dev.firn.sidecar.dispense;

import dev.firn.core.protocol.Refusal;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What one resource has done since the sidecar started. */
public final class Tally {
    private final Map<String, Long> refusalsByReason = new TreeMap<>();
    private long issuedIds;
    private long grants;
    private long failedGrants;
    private @Nullable Refusal recentRefusal;

    Tally() {}

    public long issuedIds() {
        return issuedIds;
    }

    public Map<String, Long> refusalsByReason() {
        return Collections.unmodifiableMap(refusalsByReason);
    }

    public long grants() {
        return grants;
    }

    public long failedGrants() {
        return failedGrants;
    }

    void issued(int count) {
        issuedIds += count;
    }

    void refused(Refusal refusal) {
        refusalsByReason.merge(refusal.reason(), 1L, Long::sum);
        recentRefusal = refusal;
    }

    void exchanged(boolean granted) {
        if (granted) {
            grants++;
        } else {
            failedGrants++;
        }
    }

    /** The last refusal since the previous call. */
    Optional<Refusal> takeRecentRefusal() {
        Optional<Refusal> recent = Optional.ofNullable(recentRefusal);
        recentRefusal = null;
        return recent;
    }
}

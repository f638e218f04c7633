package dev.firn.core.store;

import dev.firn.core.protocol.Refusal;
import dev.firn.core.settings.Kind;
import dev.firn.core.settings.Settings;
import java.util.Optional;

/**
 * An IdGenerator or a SegmentPool, as far as its ledger is concerned.
 *
 * @param stamp the UID of the ledger that has served it, which shows when that ledger is gone
 */
public record Declaration(
        Kind kind,
        String version,
        long createdAtMs,
        Spec spec,
        Optional<String> stamp,
        Optional<RecoveryRequest> recoveryRequest) {

    public sealed interface Spec {}

    public record Valid(Settings settings) implements Spec {}

    /** The detail is a clause that names the cause and the remedy. */
    public record Invalid(Refusal problem) implements Spec {}

    public Declaration withSpec(Spec next) {
        return new Declaration(kind, version, createdAtMs, next, stamp, recoveryRequest);
    }

    public Optional<Settings> settings() {
        return spec instanceof Valid valid ? Optional.of(valid.settings()) : Optional.empty();
    }
}

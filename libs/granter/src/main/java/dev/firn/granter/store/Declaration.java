package dev.firn.granter.store;

import dev.firn.model.protocol.Refusal;
import dev.firn.model.settings.Kind;
import dev.firn.model.settings.PoolSettings;
import dev.firn.model.settings.Settings;
import java.util.Optional;

/**
 * An IdGenerator or a SegmentPool, as far as its ledger is concerned.
 *
 * @param stamp the UID of the ledger that has served it. If the present ledger has another UID, that one was lost
 * @param mark the widest mark of that ledger
 */
public record Declaration(
        Kind kind,
        String uid,
        String version,
        long createdAtMs,
        Spec spec,
        Optional<String> stamp,
        Optional<Mark> mark,
        Requests requests) {
    public sealed interface Spec {}

    /**
     * Settings that Firn can use.
     *
     * @param omitsMax whether a pool leaves {@code max} out, and so says nothing of how wide its IDs may be
     * @param omitsMaxRate whether a pool leaves {@code maxRate} out
     */
    public record Valid(Settings settings, boolean omitsMax, boolean omitsMaxRate) implements Spec {
        /** Takes every field as written in the spec, except a {@code max} that equals the default. */
        public Valid(Settings settings) {
            this(settings, settings.maxId() == Long.MAX_VALUE, false);
        }

        /**
         * Keeps the rate of a pool that is in use, if the spec leaves {@code maxRate} out and its default has become
         * lower.
         */
        public Valid keepingRateOf(Ledger ledger) {
            if (omitsMaxRate
                    && ledger.frozen()
                    && settings instanceof PoolSettings wanted
                    && ledger.allocation().settings() instanceof PoolSettings own) {
                long kept = Math.min(own.maxRate(), PoolSettings.DEFAULT_MAX_RATE_WITH_START);
                return new Valid(wanted.withMaxRate(Math.max(wanted.maxRate(), kept)), omitsMax, true);
            }
            return this;
        }
    }

    /** A spec that Firn cannot use. The problem's detail is a clause that names the cause and the remedy. */
    public record Invalid(Refusal problem) implements Spec {}

    /** What people have asked of the operator, by annotation. */
    public record Requests(Optional<RecoveryRequest> recovery, Optional<StartConfirmation> start) {
        public static final Requests NONE = new Requests(Optional.empty(), Optional.empty());
    }

    /** Creates a declaration that has none of the operator's annotations yet. */
    public static Declaration of(Kind kind, String uid, long createdAtMs, Spec spec) {
        return new Declaration(kind, uid, "", createdAtMs, spec, Optional.empty(), Optional.empty(), Requests.NONE);
    }

    public Declaration withSpec(Spec next) {
        return new Declaration(kind, uid, version, createdAtMs, next, stamp, mark, requests);
    }

    public Declaration withStamp(String ledgerUid, Optional<Mark> widest) {
        return new Declaration(kind, uid, version, createdAtMs, spec, Optional.of(ledgerUid), widest, requests);
    }

    public Declaration withRequests(Requests next) {
        return new Declaration(kind, uid, version, createdAtMs, spec, stamp, mark, next);
    }

    public Optional<Valid> validSpec() {
        return spec instanceof Valid valid ? Optional.of(valid) : Optional.empty();
    }

    public Optional<Settings> settings() {
        return validSpec().map(Valid::settings);
    }

    /**
     * The confirmation of {@code start}, if it names this object's UID. One that was copied from elsewhere does not.
     */
    public Optional<StartConfirmation> confirmation() {
        return requests.start().filter(it -> it.resourceUid().equals(uid));
    }
}

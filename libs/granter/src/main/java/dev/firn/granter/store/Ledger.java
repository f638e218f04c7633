package dev.firn.granter.store;

import dev.firn.model.protocol.LedgerNotice;
import dev.firn.model.settings.PoolSettings;
import java.util.Optional;

/**
 * The record of what one resource has reserved. It outlives the resource, and grants are made from it alone.
 *
 * @param recordedUid the ledger's own UID, written into it after its creation. A copy from a backup gets a new UID, so
 *     the two then differ. It is empty while the ledger is blank
 * @param declared whether the resource exists
 * @param frozen whether anything may have been granted, after which some settings cannot change
 * @param heartbeatMs when the operator last wrote the ledger. An old one suggests that it comes from a snapshot
 * @param conflict how the spec differs in a frozen setting, and the remedy
 */
public record Ledger(
        String recordedUid,
        boolean declared,
        boolean frozen,
        long heartbeatMs,
        RecoveryCause recoveryCause,
        Optional<String> conflict,
        Allocation allocation,
        LedgerNotes notes) {
    /**
     * Why more may have been granted than the ledger shows. With any cause but {@code None}, the ledger is in doubt and
     * grants nothing until it is recovered. The IdLedger stores this as {@code spec.doubt}.
     */
    public enum RecoveryCause {
        None,
        /**
         * The ledger may come from an etcd snapshot. An outage of the operator looks the same at first, and {@link
         * Ledger#gap} records which of the two the evidence points to.
         */
        Rewound,
        /** The ledger was deleted, or is a copy. */
        Replaced
    }

    /** Whether the ledger grants nothing until a person acts. */
    public boolean isHeld() {
        return (recoveryCause != RecoveryCause.None && !isAfterOutage()) || conflict.isPresent() || isUnconfirmed();
    }

    /** Whether its heartbeat stopped, and nothing else shows so far that the store went back. */
    public boolean isAfterOutage() {
        return recoveryCause != RecoveryCause.None && gap().cause() == HistoryGap.Cause.Outage;
    }

    /** Whether the pool waits for {@code firn start}. Until then it is not declared, and so grants nothing. */
    public boolean isUnconfirmed() {
        return notes.unconfirmed() && !declared;
    }

    /** The latest gap in the ledger's history, which is open exactly while the ledger is in doubt. */
    public HistoryGap gap() {
        HistoryGap noted = notes.gap();
        // After a rollback, an older operator sets or clears the recovery cause and leaves the notes as they were.
        if (recoveryCause == RecoveryCause.None) {
            return noted.isOpen() ? HistoryGap.NONE : noted;
        }
        HistoryGap open = noted.isOpen()
                ? noted
                : new HistoryGap(HistoryGap.Cause.Rewind, recordedUid, heartbeatMs, 0, UpperBound.ZERO);
        return recoveryCause == RecoveryCause.Replaced ? open.withCause(HistoryGap.Cause.Replacement) : open;
    }

    /**
     * The time that the ledger's rules go by. It is the clock's time, unless the clock has stepped back. The ledger's
     * time never goes back, so it then runs at half speed until the clock has caught up.
     */
    public long timeAt(long clockMs) {
        return clockMs + Math.max(0, notes.catchUpAtMs() - clockMs) / 2;
    }

    /** The allocation's high-water mark, which is the counter or the horizon, or 0 if nothing can have been granted. */
    public long reached() {
        return frozen ? allocation.highWaterMark() : 0;
    }

    /**
     * Holders must drop their IDs up to this one, or their ticks before this time. It is never above where new grants
     * begin.
     */
    public long floor() {
        boolean isDated = allocation.settings() instanceof PoolSettings pool
                && pool.period().isPresent();
        return isDated ? notes.floor() : Math.min(notes.floor(), allocation.lowWaterMark());
    }

    /** From when on running pods issue nothing at or below its floor, by the control plane's clock. */
    public long floorInEffectAtMs() {
        return notes.floorAtMs() + LedgerNotice.IN_EFFECT_WITHIN_MS;
    }

    public Ledger withNotes(LedgerNotes next) {
        return new Ledger(recordedUid, declared, frozen, heartbeatMs, recoveryCause, conflict, allocation, next);
    }

    /** Whether the ledger has not been written since it was created. Such a ledger grants nothing. */
    public boolean isBlank() {
        return recordedUid.isEmpty();
    }

    public Ledger withRecordedUid(String uid) {
        return new Ledger(uid, declared, frozen, heartbeatMs, recoveryCause, conflict, allocation, notes);
    }

    public Ledger withDeclaration(boolean exists, Optional<String> newConflict) {
        return new Ledger(recordedUid, exists, frozen, heartbeatMs, recoveryCause, newConflict, allocation, notes);
    }

    public Ledger withHeartbeatAtLeast(long atMs) {
        return new Ledger(
                recordedUid, declared, frozen, Math.max(heartbeatMs, atMs), recoveryCause, conflict, allocation, notes);
    }

    /** Sets the cause and freezes the ledger, since the lost history may have held a grant. */
    public Ledger withRecoveryCause(RecoveryCause cause) {
        return new Ledger(recordedUid, declared, true, heartbeatMs, cause, conflict, allocation, notes);
    }

    public Ledger withAllocation(Allocation next) {
        return new Ledger(recordedUid, declared, frozen, heartbeatMs, recoveryCause, conflict, next, notes);
    }

    /** Records a reservation, which freezes the ledger. */
    public Ledger reserving(Allocation next) {
        return new Ledger(recordedUid, declared, true, heartbeatMs, recoveryCause, conflict, next, notes);
    }
}

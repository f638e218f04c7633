package dev.firn.granter.store;

import dev.firn.model.protocol.LedgerNotice;
import java.util.Optional;

/**
 * A resource's allocation state. It outlives the resource, and grants are made from it alone.
 *
 * @param recordedUid the UID that the ledger was created with, which a restored copy lacks; empty at first
 * @param declared whether the resource exists
 * @param frozen whether anything may have been granted
 * @param heartbeatMs never goes back, so an old one shows that history may have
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
    /** Why more may have been granted than the ledger shows. Only recovery clears a doubt. */
    public enum RecoveryCause {
        None,
        /** It may come from an etcd snapshot. */
        Rewound,
        /** It was deleted, or is a copy. */
        Replaced
    }

    /** Whether it grants nothing until a person acts. */
    public boolean isHeld() {
        return (recoveryCause != RecoveryCause.None && !isAfterOutage()) || conflict.isPresent() || isUnconfirmed();
    }

    /** Whether its heartbeat stopped, and nothing else shows so far that the store went back. */
    public boolean isAfterOutage() {
        return recoveryCause != RecoveryCause.None && gap().cause() == HistoryGap.Cause.Outage;
    }

    /** Whether it waits for {@code firn start}. Until then it is not declared, and so grants nothing. */
    public boolean isUnconfirmed() {
        return notes.unconfirmed() && !declared;
    }

    /** Its latest gap, which is open exactly while it is in doubt. */
    public HistoryGap gap() {
        HistoryGap noted = notes.gap();
        // An operator that does not know the notes writes a recoveryCause, or clears one, without them.
        if (recoveryCause == RecoveryCause.None) {
            return noted.isOpen() ? HistoryGap.NONE : noted;
        }
        HistoryGap open = noted.isOpen()
                ? noted
                : new HistoryGap(HistoryGap.Cause.Rewind, recordedUid, heartbeatMs, 0, UpperBound.ZERO);
        return recoveryCause == RecoveryCause.Replaced ? open.withCause(HistoryGap.Cause.Replacement) : open;
    }

    /**
     * The time that its rules go by. That is the clock's, unless the clock has stepped back. The ledger's time never goes
     * back, so it then runs at half speed until the clock has caught up.
     */
    public long timeAt(long clockMs) {
        return clockMs + Math.max(0, notes.catchUpAtMs() - clockMs) / 2;
    }

    /** The counter or the horizon, or 0 if nothing can have been granted. */
    public long reached() {
        return frozen ? allocation.highWaterMark() : 0;
    }

    /** What holders must drop. It is never above where new grants begin. */
    public long floor() {
        return Math.min(notes.floor(), allocation.lowWaterMark());
    }

    /** From when on running pods issue nothing at or below its floor, by the control plane's clock. */
    public long floorInEffectAtMs() {
        return notes.floorAtMs() + LedgerNotice.IN_EFFECT_WITHIN_MS;
    }

    public Ledger withNotes(LedgerNotes next) {
        return new Ledger(recordedUid, declared, frozen, heartbeatMs, recoveryCause, conflict, allocation, next);
    }

    /** Whether it is still as it was created. */
    public boolean isBlank() {
        return recordedUid.isEmpty();
    }

    public Ledger withRecordedUid(String uid) {
        return new Ledger(uid, declared, frozen, heartbeatMs, recoveryCause, conflict, allocation, notes);
    }

    public Ledger withDeclaration(boolean exists, Optional<String> newConflict) {
        return new Ledger(recordedUid, exists, frozen, heartbeatMs, recoveryCause, newConflict, allocation, notes);
    }

    public Ledger withHeartbeat(long atMs) {
        return new Ledger(
                recordedUid, declared, frozen, Math.max(heartbeatMs, atMs), recoveryCause, conflict, allocation, notes);
    }

    /** Also freezes, since the lost history may have held a grant. */
    public Ledger withRecoveryCause(RecoveryCause cause) {
        return new Ledger(recordedUid, declared, true, heartbeatMs, cause, conflict, allocation, notes);
    }

    public Ledger withAllocation(Allocation next) {
        return new Ledger(recordedUid, declared, frozen, heartbeatMs, recoveryCause, conflict, next, notes);
    }

    /** The ledger once it has reserved something. */
    public Ledger reserving(Allocation next) {
        return new Ledger(recordedUid, declared, true, heartbeatMs, recoveryCause, conflict, next, notes);
    }
}

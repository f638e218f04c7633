package dev.firn.core.store;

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
        Doubt doubt,
        Optional<String> conflict,
        Allocation allocation) {

    /** Why more may have been granted than the ledger shows. Only recovery clears a doubt. */
    public enum Doubt {
        None,
        /** It may come from an etcd snapshot. */
        Rewound,
        /** It was deleted, or is a copy. */
        Replaced
    }

    /** Whether it is still as it was created. */
    public boolean isBlank() {
        return recordedUid.isEmpty();
    }

    public Ledger withRecordedUid(String uid) {
        return new Ledger(uid, declared, frozen, heartbeatMs, doubt, conflict, allocation);
    }

    public Ledger withDeclaration(boolean exists, Optional<String> newConflict) {
        return new Ledger(recordedUid, exists, frozen, heartbeatMs, doubt, newConflict, allocation);
    }

    public Ledger withHeartbeat(long atMs) {
        return new Ledger(recordedUid, declared, frozen, Math.max(heartbeatMs, atMs), doubt, conflict, allocation);
    }

    /** Also freezes, since the lost history may have held a grant. */
    public Ledger withDoubt(Doubt newDoubt) {
        return new Ledger(recordedUid, declared, true, heartbeatMs, newDoubt, conflict, allocation);
    }

    public Ledger withAllocation(Allocation next) {
        return new Ledger(recordedUid, declared, frozen, heartbeatMs, doubt, conflict, next);
    }

    /** The ledger once it has reserved something. */
    public Ledger reserving(Allocation next) {
        return new Ledger(recordedUid, declared, true, heartbeatMs, doubt, conflict, next);
    }
}

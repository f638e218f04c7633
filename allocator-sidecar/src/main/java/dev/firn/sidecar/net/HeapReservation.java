package dev.firn.sidecar.net;

import org.jspecify.annotations.Nullable;

/** What one request or reply takes from a {@link HeapBudget}, once it outgrows a small allowance. */
public final class HeapReservation {
    private final int allowanceBytes;
    private @Nullable HeapBudget charged;
    private int chargedBytes;

    HeapReservation(int allowanceBytes) {
        this.allowanceBytes = allowanceBytes;
    }

    /** Tracks the heap of one batch. The largest batch of a default generator or pool fits its own allowance. */
    public static HeapReservation forBatch() {
        return new HeapReservation(1_280);
    }

    /**
     * Reserves at least this many bytes in all, and moves the reservation if the budget is another than before. Returns false,
     * having released it, if the budget has no room.
     */
    public boolean growTo(int bytes, HeapBudget budget) {
        int needed = Math.max(chargedBytes, bytes - allowanceBytes);
        release();
        if (needed > 0) {
            if (!budget.reserve(needed)) {
                return false;
            }
            charged = budget;
            chargedBytes = needed;
        }
        return true;
    }

    /** Gives the bytes back. The reservation may be used again. */
    public void release() {
        if (charged != null) {
            charged.release(chargedBytes);
            charged = null;
            chargedBytes = 0;
        }
    }
}

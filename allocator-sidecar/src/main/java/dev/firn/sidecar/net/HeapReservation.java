package dev.firn.sidecar.net;

/** What one request or reply takes from the heap that all connections share, once it outgrows a small allowance. */
public final class HeapReservation {
    private final ConnectionLimit limit;
    private final int allowanceBytes;
    private int sharedBytes;

    HeapReservation(ConnectionLimit limit, int allowanceBytes) {
        this.limit = limit;
        this.allowanceBytes = allowanceBytes;
    }

    /** Reserves this many bytes in all. Returns false if the shared heap has no room. */
    public boolean growTo(int bytes) {
        int missing = bytes - allowanceBytes - sharedBytes;
        if (missing > 0) {
            if (!limit.reserveHeap(missing)) {
                return false;
            }
            sharedBytes += missing;
        }
        return true;
    }

    /** Gives the shared bytes back. The reservation may be used again. */
    public void release() {
        limit.releaseHeap(sharedBytes);
        sharedBytes = 0;
    }
}

package dev.firn.sidecar.net;

import org.jspecify.annotations.Nullable;

/** The heap that a group of connections may fill with large requests and replies. It may be part of a wider budget. */
public final class HeapBudget {
    private final @Nullable HeapBudget parent;
    private long maxBytes;
    private long reservedBytes;

    HeapBudget(long maxBytes) {
        this(maxBytes, null);
    }

    private HeapBudget(long maxBytes, @Nullable HeapBudget parent) {
        this.maxBytes = maxBytes;
        this.parent = parent;
    }

    /** Creates a budget whose reservations also count against this one. */
    public HeapBudget part(long partBytes) {
        return new HeapBudget(partBytes, this);
    }

    /** Changes the limit. What is already reserved stays. */
    public void resize(long bytes) {
        maxBytes = bytes;
    }

    public long reservedBytes() {
        return reservedBytes;
    }

    boolean reserve(int bytes) {
        if (reservedBytes + bytes > maxBytes || (parent != null && !parent.reserve(bytes))) {
            return false;
        }
        reservedBytes += bytes;
        return true;
    }

    void release(int bytes) {
        reservedBytes -= bytes;
        if (parent != null) {
            parent.release(bytes);
        }
    }
}

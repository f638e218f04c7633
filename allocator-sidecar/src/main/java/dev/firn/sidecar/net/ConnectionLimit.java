package dev.firn.sidecar.net;

/**
 * Bounds the connections of all the servers that share it, and what the kernel may hold for each, since that counts
 * against the container's memory too.
 */
public final class ConnectionLimit {
    public static final int ACCEPT_BACKLOG = 2_048;

    /**
     * The receive buffer. It is set on the listening socket, since a TCP connection has offered its window by the time
     * it is accepted.
     */
    public static final int RECEIVE_BUFFER_BYTES = 4 * 1024;

    /** How long a client may leave a long reply unread. */
    public static final long MAX_UNREAD_MS = 30_000;

    private static final int ROOMY_CONNECTIONS = 64;
    private static final int ROOMY_SEND_BUFFER_BYTES = 32 * 1024;
    private static final int TIGHT_SEND_BUFFER_BYTES = 4 * 1024;

    private static final int SHARED_HEAP_BYTES_PER_CONNECTION = 4 * 1024;

    private final int max;
    private final int httpIdleTimeoutS;
    private int open;
    private long refused;
    private int reservedHeapBytes;

    private ConnectionLimit(int max, int httpIdleTimeoutS) {
        this.max = max;
        this.httpIdleTimeoutS = httpIdleTimeoutS;
    }

    /**
     * The limit for the pod's own containers. Its idle time outlasts that of usual client pools, so the client closes
     * first.
     */
    public static ConnectionLimit forCallers() {
        return new ConnectionLimit(1_024, 300);
    }

    /** The limit for a port that other pods can reach. */
    public static ConnectionLimit forNetwork() {
        return new ConnectionLimit(512, 10);
    }

    public int httpIdleTimeoutS() {
        return httpIdleTimeoutS;
    }

    public int open() {
        return open;
    }

    public long refused() {
        return refused;
    }

    /** Whether a new connection may stay. If so, call {@link #release} when it closes. */
    public boolean admit() {
        if (open == max) {
            refused++;
            return false;
        }
        open++;
        return true;
    }

    public void release() {
        open--;
    }

    /** Counts a connection that is closed over a limit after it was admitted. */
    public void countRefusal() {
        refused++;
    }

    /** Tracks the heap of one connection's requests. Those of usual clients fit its own allowance. */
    public HeapReservation reserveForRequests() {
        return new HeapReservation(this, 3 * 1024);
    }

    /** Tracks the heap of one batch. The largest batch of a default generator or pool fits its own allowance. */
    public HeapReservation reserveForBatch() {
        return new HeapReservation(this, 1_280);
    }

    boolean reserveHeap(int bytes) {
        if (reservedHeapBytes + bytes > max * SHARED_HEAP_BYTES_PER_CONNECTION) {
            return false;
        }
        reservedHeapBytes += bytes;
        return true;
    }

    void releaseHeap(int bytes) {
        reservedHeapBytes -= bytes;
    }

    /**
     * The send buffer for the connection just admitted. A large one speeds up long replies, but only a few can have
     * one.
     */
    public int sendBufferBytes() {
        return open <= ROOMY_CONNECTIONS ? ROOMY_SEND_BUFFER_BYTES : TIGHT_SEND_BUFFER_BYTES;
    }
}

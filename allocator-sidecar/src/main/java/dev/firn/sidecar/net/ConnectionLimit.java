package dev.firn.sidecar.net;

/**
 * Bounds the connections of all the servers that share it, and what the kernel may hold for each, since that counts
 * against the container's memory too.
 */
public final class ConnectionLimit {
    public static final int ACCEPT_BACKLOG = 2_048;

    /** How long a client may leave a long reply unread. */
    public static final long MAX_UNREAD_MS = 30_000;

    private static final int SHARED_HEAP_BYTES_PER_CONNECTION = 4 * 1024;

    private static final int MAX_GATEWAY_CONNECTIONS = 5_120;

    /** What a gateway's connection can hold at worst, with TLS and with its part of the shared heap. */
    private static final int GATEWAY_HEAP_BYTES_PER_CONNECTION = 48 * 1024;

    /**
     * The sizes of one connection's buffers.
     *
     * @param roomyConnections how many get the roomy send buffer, which speeds up long replies
     * @param requestAllowanceBytes the heap that its requests may take outside any budget. Those of usual clients fit
     */
    private record Buffers(
            int receiveBytes, int roomyConnections, int roomySendBytes, int tightSendBytes, int requestAllowanceBytes) {
        static final Buffers SIDECAR = new Buffers(4 * 1024, 64, 32 * 1024, 4 * 1024, 3 * 1024);

        /** A network's round trips are longer, and its proxies add headers. */
        static final Buffers GATEWAY = new Buffers(8 * 1024, 256, 64 * 1024, 8 * 1024, 8 * 1024);
    }

    private final int max;
    private final int httpIdleTimeoutS;
    private final Buffers buffers;
    private final HeapBudget heap;
    private int open;
    private long refused;

    private ConnectionLimit(int max, int httpIdleTimeoutS, Buffers buffers, long sharedHeapBytes) {
        this.max = max;
        this.httpIdleTimeoutS = httpIdleTimeoutS;
        this.buffers = buffers;
        this.heap = new HeapBudget(sharedHeapBytes);
    }

    /**
     * The limit for the pod's own containers. Its idle time outlasts that of usual client pools, so the client closes
     * first.
     */
    public static ConnectionLimit forCallers() {
        return new ConnectionLimit(1_024, 300, Buffers.SIDECAR, 1_024 * SHARED_HEAP_BYTES_PER_CONNECTION);
    }

    /** The limit for a port that other pods can reach. */
    public static ConnectionLimit forNetwork() {
        return new ConnectionLimit(512, 10, Buffers.SIDECAR, 512 * SHARED_HEAP_BYTES_PER_CONNECTION);
    }

    /** The limit for a gateway's callers. A small heap gets fewer connections, so that they cannot fill it. */
    public static ConnectionLimit forGateway(long maxHeapBytes) {
        int max = (int) Math.min(MAX_GATEWAY_CONNECTIONS, maxHeapBytes / GATEWAY_HEAP_BYTES_PER_CONNECTION);
        return new ConnectionLimit(max, 300, Buffers.GATEWAY, (long) max * GATEWAY_HEAP_BYTES_PER_CONNECTION / 4);
    }

    public int max() {
        return max;
    }

    /** The heap that all the connections share for large requests and replies. */
    public HeapBudget heap() {
        return heap;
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

    /** Tracks the heap of one connection's requests. */
    public HeapReservation reserveForRequests() {
        return new HeapReservation(buffers.requestAllowanceBytes);
    }

    /** Set it on the listening socket, since a TCP connection has offered its window by the time it is accepted. */
    public int receiveBufferBytes() {
        return buffers.receiveBytes;
    }

    /** The send buffer for the connection just admitted. */
    public int sendBufferBytes() {
        return open <= buffers.roomyConnections ? buffers.roomySendBytes : buffers.tightSendBytes;
    }
}

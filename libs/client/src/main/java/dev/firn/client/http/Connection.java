package dev.firn.client.http;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import org.jspecify.annotations.Nullable;

/** An open socket to a server. All deadlines are in {@link System#nanoTime}. */
interface Connection extends AutoCloseable {
    /** Sends the request, and returns the stream of the reply. Reading the reply is bound by the same deadline. */
    InputStream send(byte[] request, long deadlineNs) throws IOException;

    @Override
    void close();

    /** Returns the time that is left, or throws if there is none. */
    static int leftMs(long deadlineNs) throws SocketTimeoutException {
        long leftMs = (deadlineNs - System.nanoTime()) / 1_000_000;
        if (leftMs <= 0) {
            throw new SocketTimeoutException("timed out");
        }
        return (int) Math.min(leftMs, Integer.MAX_VALUE);
    }

    static void discard(@Nullable Closeable resource) {
        try {
            if (resource != null) {
                resource.close();
            }
        } catch (IOException ignored) {
            // The descriptor is released even if closing fails, and no unsent data matters any more.
        }
    }
}

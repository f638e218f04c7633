package dev.firn.client;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.SocketAddress;
import java.net.SocketTimeoutException;
import java.net.StandardProtocolFamily;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/**
 * A socket on which every wait has a deadline. It uses a selector, since the JDK's blocking Unix sockets have no
 * timeouts.
 */
final class SidecarConnection implements AutoCloseable {
    private final SocketChannel channel;
    private final Selector selector;
    private final ByteBuffer received = ByteBuffer.allocate(8_192).limit(0);

    private SidecarConnection(SocketChannel channel, Selector selector) {
        this.channel = channel;
        this.selector = selector;
    }

    static SidecarConnection open(SidecarAddress address, long deadlineNs) throws IOException {
        SocketAddress remote = address.resolve();
        SocketChannel channel = address instanceof SidecarAddress.Unix
                ? SocketChannel.open(StandardProtocolFamily.UNIX)
                : SocketChannel.open();
        Selector selector = null;
        try {
            selector = Selector.open();
            SidecarConnection connection = new SidecarConnection(channel, selector);
            channel.configureBlocking(false);
            channel.connect(remote);
            while (!channel.finishConnect()) {
                connection.await(SelectionKey.OP_CONNECT, deadlineNs);
            }
            return connection;
        } catch (IOException | RuntimeException failure) {
            discard(selector);
            discard(channel);
            throw failure;
        }
    }

    /** Sends the request, and returns the stream of the reply. Reading the reply is bound by the same deadline. */
    InputStream send(byte[] request, long deadlineNs) throws IOException {
        ByteBuffer unsent = ByteBuffer.wrap(request);
        for (channel.write(unsent); unsent.hasRemaining(); channel.write(unsent)) {
            await(SelectionKey.OP_WRITE, deadlineNs);
        }
        return new InputStream() {
            @Override
            public int read() throws IOException {
                return fill(deadlineNs) ? received.get() & 0xff : -1;
            }

            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                if (length > 0 && !fill(deadlineNs)) {
                    return -1;
                }
                int size = Math.min(length, received.remaining());
                received.get(into, offset, size);
                return size;
            }
        };
    }

    @Override
    public void close() {
        discard(selector);
        discard(channel);
    }

    /** Waits for unread bytes, and returns false at the end of the stream. */
    private boolean fill(long deadlineNs) throws IOException {
        while (!received.hasRemaining()) {
            await(SelectionKey.OP_READ, deadlineNs);
            int size = channel.read(received.clear());
            received.flip();
            if (size < 0) {
                return false;
            }
        }
        return true;
    }

    private void await(int operation, long deadlineNs) throws IOException {
        long leftMs = (deadlineNs - System.nanoTime()) / 1_000_000;
        if (leftMs <= 0) {
            throw new SocketTimeoutException("timed out");
        }
        if (Thread.currentThread().isInterrupted()) {
            throw new InterruptedIOException("interrupted");
        }
        channel.register(selector, operation);
        selector.select(ready -> {}, leftMs);
    }

    private static void discard(@Nullable Closeable resource) {
        try {
            if (resource != null) {
                resource.close();
            }
        } catch (IOException ignored) {
            // The descriptor is released even if closing fails, and no unsent data matters any more.
        }
    }
}

package dev.firn.client.http;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;

/**
 * A socket on which every wait has a deadline. It uses a selector, since the JDK's blocking Unix sockets have no
 * timeouts.
 */
final class PlainConnection implements Connection {
    private final SocketChannel channel;
    private final Selector selector;
    private final ByteBuffer received = ByteBuffer.allocate(8_192).limit(0);

    private PlainConnection(SocketChannel channel, Selector selector) {
        this.channel = channel;
        this.selector = selector;
    }

    static PlainConnection open(SocketAddress remote, long deadlineNs) throws IOException {
        SocketChannel channel = remote instanceof UnixDomainSocketAddress
                ? SocketChannel.open(StandardProtocolFamily.UNIX)
                : SocketChannel.open();
        Selector selector = null;
        try {
            selector = Selector.open();
            PlainConnection connection = new PlainConnection(channel, selector);
            channel.configureBlocking(false);
            channel.connect(remote);
            while (!channel.finishConnect()) {
                connection.await(SelectionKey.OP_CONNECT, deadlineNs);
            }
            return connection;
        } catch (IOException | RuntimeException failure) {
            Connection.discard(selector);
            Connection.discard(channel);
            throw failure;
        }
    }

    @Override
    public InputStream send(byte[] request, long deadlineNs) throws IOException {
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
        Connection.discard(selector);
        Connection.discard(channel);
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
        int leftMs = Connection.leftMs(deadlineNs);
        if (Thread.currentThread().isInterrupted()) {
            throw new InterruptedIOException("interrupted");
        }
        channel.register(selector, operation);
        selector.select(ready -> {}, leftMs);
    }
}

package dev.firn.sidecar.redis;

import static java.nio.channels.SelectionKey.OP_ACCEPT;

import dev.firn.issuer.AllocatorRegistry;
import dev.firn.model.protocol.Reason;
import dev.firn.sidecar.net.BusyPoll;
import dev.firn.sidecar.net.ConnectionLimit;
import dev.firn.sidecar.net.EventLoop;
import dev.firn.sidecar.net.Server;
import io.vertx.core.Future;
import io.vertx.core.net.SocketAddress;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Accepts Redis clients at one address. */
public final class RedisServer implements Server {
    private static final int MAX_ACCEPTS_PER_TURN = 16;
    private static final long ACCEPT_RETRY_MS = 1_000;

    private final EventLoop loop;
    private final ConnectionLimit limit;
    private final RedisContext shared;
    private final ServerSocketChannel listener;
    private final LoopChannel channel;
    private final Set<RedisConnection> connections = new HashSet<>();

    private RedisServer(EventLoop loop, RedisContext shared, ServerSocketChannel listener) {
        this.loop = loop;
        this.limit = shared.limit();
        this.shared = shared;
        this.listener = listener;
        this.channel = new LoopChannel(loop, listener, new LoopChannel.Owner() {
            @Override
            public void onReady(int readyOps) {
                acceptSome();
            }

            @Override
            public void onClosed() {
                List.copyOf(connections).forEach(RedisConnection::close);
            }
        });
        channel.await(OP_ACCEPT);
    }

    /** Starts servers that hang up on a client which leaves its replies unread for {@code maxUnreadMs}. */
    public static Server.Starter starter(
            ConnectionLimit limit, AllocatorRegistry registry, BusyPoll busyPoll, long maxUnreadMs) {
        RedisContext shared = new RedisContext(registry, new CommandCache(), limit, busyPoll, maxUnreadMs);
        return (loop, address) -> {
            try {
                return Future.succeededFuture(new RedisServer(loop, shared, bind(address)));
            } catch (IOException failure) {
                return Future.failedFuture(failure);
            }
        };
    }

    @Override
    public Future<?> stop() {
        channel.close();
        return Future.succeededFuture();
    }

    private static ServerSocketChannel bind(SocketAddress address) throws IOException {
        ServerSocketChannel listener = address.isDomainSocket()
                ? ServerSocketChannel.open(StandardProtocolFamily.UNIX)
                : ServerSocketChannel.open();
        try {
            listener.setOption(StandardSocketOptions.SO_RCVBUF, ConnectionLimit.RECEIVE_BUFFER_BYTES);
            listener.configureBlocking(false);
            return listener.bind(
                    address.isDomainSocket()
                            ? UnixDomainSocketAddress.of(address.path())
                            : new InetSocketAddress(address.host(), address.port()),
                    ConnectionLimit.ACCEPT_BACKLOG);
        } catch (IOException failure) {
            listener.close();
            throw failure;
        }
    }

    private void acceptSome() {
        try {
            for (int i = 0; i < MAX_ACCEPTS_PER_TURN; i++) {
                SocketChannel socket = listener.accept();
                if (socket == null) {
                    return;
                }
                admit(socket);
            }
        } catch (IOException outOfDescriptors) {
            // The listener stays ready, so without this pause the loop would spin.
            channel.await(0);
            loop.schedule(ACCEPT_RETRY_MS, () -> channel.await(OP_ACCEPT));
        }
    }

    private void admit(SocketChannel socket) {
        if (!limit.admit()) {
            turnAway(socket);
            return;
        }
        try {
            socket.configureBlocking(false);
            socket.setOption(StandardSocketOptions.SO_SNDBUF, limit.sendBufferBytes());
            if (socket.supportedOptions().contains(StandardSocketOptions.TCP_NODELAY)) {
                socket.setOption(StandardSocketOptions.TCP_NODELAY, true);
            }
            connections.add(new RedisConnection(loop, socket, shared, closed -> {
                connections.remove(closed);
                limit.release();
            }));
        } catch (IOException gone) {
            limit.release();
            LoopChannel.close(socket);
        }
    }

    private void turnAway(SocketChannel socket) {
        try (socket) {
            socket.configureBlocking(false);
            socket.write(ByteBuffer.wrap(Resp.error(Reason.Overloaded.because(
                    "%d connections are already open. Retry, or use a smaller pool.".formatted(limit.open())))));
        } catch (IOException ignored) {
            // The client has gone already.
        }
    }
}

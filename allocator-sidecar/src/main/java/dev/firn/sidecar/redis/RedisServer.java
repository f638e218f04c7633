package dev.firn.sidecar.redis;

import static java.nio.channels.SelectionKey.OP_ACCEPT;

import dev.firn.model.protocol.Reason;
import dev.firn.sidecar.access.Access;
import dev.firn.sidecar.net.BusyPoll;
import dev.firn.sidecar.net.ConnectionGuard;
import dev.firn.sidecar.net.ConnectionLimit;
import dev.firn.sidecar.net.EventLoop;
import dev.firn.sidecar.net.Server;
import dev.firn.sidecar.net.ServerTls;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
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
import java.util.Optional;
import java.util.Set;
import jdk.net.ExtendedSocketOptions;

/** Accepts Redis clients at one address. */
public final class RedisServer implements Server {
    private static final int MAX_ACCEPTS_PER_TURN = 16;
    private static final long ACCEPT_RETRY_MS = 1_000;
    private static final int SHARED_CACHED_COMMANDS = 16;
    private static final int OWN_CACHED_COMMANDS = 4;
    private static final int KEEP_ALIVE_IDLE_S = 60;
    private static final int KEEP_ALIVE_INTERVAL_S = 10;

    private final EventLoop loop;
    private final ConnectionLimit limit;
    private final RedisContext shared;
    private final ServerSocketChannel listener;
    private final LoopChannel channel;
    private final Set<RedisConnection> connections = new HashSet<>();
    private final ChannelGroup tlsConnections;

    private RedisServer(EventLoop loop, RedisContext shared, ServerSocketChannel listener) {
        this.loop = loop;
        this.limit = shared.limit();
        this.shared = shared;
        this.listener = listener;
        this.tlsConnections = new DefaultChannelGroup(loop.netty());
        this.channel = new LoopChannel(loop, listener, new LoopChannel.Owner() {
            @Override
            public void onReady(int readyOps) {
                acceptSome();
            }

            @Override
            public void onClosed() {
                List.copyOf(connections).forEach(RedisConnection::close);
                List.copyOf(tlsConnections).forEach(ConnectionGuard::closeAtOnce);
            }
        });
        channel.await(OP_ACCEPT);
    }

    /** Starts a sidecar's servers, which hang up on a client that leaves its replies unread for {@code maxUnreadMs}. */
    public static Server.Starter starter(ConnectionLimit limit, Access access, BusyPoll busyPoll, long maxUnreadMs) {
        CommandCache cache = new CommandCache(SHARED_CACHED_COMMANDS);
        return starter(new RedisContext(
                (remote, hangUp) -> access, () -> cache, limit, Optional.empty(), busyPoll, maxUnreadMs));
    }

    /** Starts a gateway's server. Each connection has its own cache, so that none can tell or change what others have asked for. */
    public static Server.Starter gatewayStarter(
            ConnectionLimit limit, Access.Source keys, Optional<ServerTls> tls, BusyPoll busyPoll) {
        return starter(new RedisContext(
                keys,
                () -> new CommandCache(OWN_CACHED_COMMANDS),
                limit,
                tls,
                busyPoll,
                ConnectionLimit.MAX_UNREAD_MS));
    }

    private static Server.Starter starter(RedisContext shared) {
        return (loop, address) -> {
            try {
                return Future.succeededFuture(new RedisServer(loop, shared, bind(address, shared.limit())));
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

    private static ServerSocketChannel bind(SocketAddress address, ConnectionLimit limit) throws IOException {
        ServerSocketChannel listener = address.isDomainSocket()
                ? ServerSocketChannel.open(StandardProtocolFamily.UNIX)
                : ServerSocketChannel.open();
        try {
            listener.setOption(StandardSocketOptions.SO_RCVBUF, limit.receiveBufferBytes());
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
                shared.tls().ifPresentOrElse(tls -> admitWithTls(socket, tls), () -> admit(socket));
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
            setTcpOptions(socket);
            connections.add(new RedisConnection(loop, socket, socket.getRemoteAddress(), shared, closed -> {
                connections.remove(closed);
                limit.release();
            }));
        } catch (IOException gone) {
            limit.release();
            LoopChannel.close(socket);
        }
    }

    private void admitWithTls(SocketChannel socket, ServerTls tls) {
        try {
            setTcpOptions(socket);
            tlsConnections.add(TlsRedisConnection.serve(loop, socket, shared, tls));
        } catch (IOException gone) {
            LoopChannel.close(socket);
        }
    }

    /** A client may stay idle for good, so only keep-alives notice that its machine has gone, and free its place. */
    private static void setTcpOptions(SocketChannel socket) throws IOException {
        if (socket.supportedOptions().contains(StandardSocketOptions.TCP_NODELAY)) {
            socket.setOption(StandardSocketOptions.TCP_NODELAY, true)
                    .setOption(StandardSocketOptions.SO_KEEPALIVE, true);
        }
        if (socket.supportedOptions().contains(ExtendedSocketOptions.TCP_KEEPIDLE)) {
            socket.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, KEEP_ALIVE_IDLE_S)
                    .setOption(ExtendedSocketOptions.TCP_KEEPINTERVAL, KEEP_ALIVE_INTERVAL_S);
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

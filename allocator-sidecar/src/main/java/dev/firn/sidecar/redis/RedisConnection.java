package dev.firn.sidecar.redis;

import static java.nio.channels.SelectionKey.OP_READ;
import static java.nio.channels.SelectionKey.OP_WRITE;

import dev.firn.sidecar.net.BusyPoll;
import dev.firn.sidecar.net.EventLoop;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.net.SocketAddress;
import java.nio.channels.SocketChannel;
import java.util.function.Consumer;

/** Moves one client's bytes. A turn is at most one read and one write, so no client holds up another. */
final class RedisConnection implements LoopChannel.Owner {
    private static final long NO_TIMER = -1;

    private final Vertx vertx;
    private final SocketChannel socket;
    private final long maxUnreadMs;
    private final Consumer<RedisConnection> onClosed;
    private final CommandBuffer commands = new CommandBuffer();
    private final ReplyBuffer replies = new ReplyBuffer();
    private final BusyPoll busyPoll;
    private final Session session;
    private final LoopChannel channel;
    private long unreadTimer = NO_TIMER;

    RedisConnection(
            EventLoop loop,
            SocketChannel socket,
            SocketAddress remote,
            RedisContext shared,
            Consumer<RedisConnection> onClosed) {
        this.vertx = loop.vertx();
        this.socket = socket;
        this.maxUnreadMs = shared.maxUnreadMs();
        this.onClosed = onClosed;
        this.busyPoll = shared.busyPoll();
        this.channel = new LoopChannel(loop, socket, this);
        this.session = new Session(
                shared, shared.access().open(remote, channel::close), commands, replies, () -> awaitTurn(true));
        awaitTurn(false);
    }

    @Override
    public void onReady(int readyOps) throws IOException {
        if ((readyOps & OP_READ) != 0 && !commands.readFrom(socket)) {
            channel.close();
            return;
        }
        boolean hasMore = session.answer();
        if (!replies.isEmpty() && replies.sendTo(socket) > 0) {
            cancelTimer();
            busyPoll.afterReply();
        }
        if (session.hasEnded() && replies.isEmpty()) {
            channel.close();
        } else {
            awaitTurn(hasMore || !replies.isEmpty());
        }
    }

    @Override
    public void onClosed() {
        session.close();
        cancelTimer();
        onClosed.accept(this);
    }

    /** Sends what the kernel will take first, such as the refusal for a caller that was waiting. */
    void close() {
        try {
            replies.sendTo(socket);
        } catch (IOException ignored) {
            // The client has gone already.
        }
        channel.close();
    }

    private void awaitTurn(boolean toWrite) {
        channel.await((commands.hasRoom() ? OP_READ : 0) | (toWrite ? OP_WRITE : 0));
        if (!toWrite) {
            cancelTimer();
        } else if (unreadTimer == NO_TIMER && channel.isOpen()) {
            unreadTimer = vertx.setTimer(maxUnreadMs, late -> channel.close());
        }
    }

    private void cancelTimer() {
        if (unreadTimer != NO_TIMER) {
            vertx.cancelTimer(unreadTimer);
            unreadTimer = NO_TIMER;
        }
    }
}

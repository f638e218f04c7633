package dev.firn.sidecar.redis;

import dev.firn.sidecar.net.ConnectionGuard;
import dev.firn.sidecar.net.EventLoop;
import dev.firn.sidecar.net.ServerTls;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.TimeUnit;

/**
 * Moves the bytes of one client that speaks TLS, which takes Netty's pipeline. It reads on only when all that has come is
 * in the command buffer, and answers on only when the last replies have been sent.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write closes the channel, and nothing else can fail.
final class TlsRedisConnection extends ChannelInboundHandlerAdapter implements ByteChannel {
    private final Channel channel;
    private final CommandBuffer commands = new CommandBuffer();
    private final ReplyBuffer replies = new ReplyBuffer();
    private final Queue<ByteBuf> received = new ArrayDeque<>();
    private final Session session;
    private boolean sending;

    private TlsRedisConnection(Channel channel, SocketChannel socket, RedisContext shared) {
        this.channel = channel;
        this.session = new Session(
                shared,
                shared.access().open(socket.socket().getRemoteSocketAddress(), this::close),
                commands,
                replies,
                this::takeTurnSoon);
    }

    /** Serves an accepted socket, and returns its channel. */
    static Channel serve(EventLoop loop, SocketChannel socket, RedisContext shared, ServerTls tls) {
        Channel channel = new NioSocketChannel(socket);
        channel.pipeline()
                .addLast(
                        new ConnectionGuard(shared.limit(), shared.maxUnreadMs()),
                        tls.newHandler(channel),
                        new TlsRedisConnection(channel, socket, shared));
        loop.netty().register(channel);
        return channel;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        received.add((ByteBuf) message);
        takeTurn();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable broken) {
        close();
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
        session.close();
        received.forEach(ByteBuf::release);
        received.clear();
    }

    @Override
    public int read(ByteBuffer target) {
        ByteBuf next = received.element();
        int count = Math.min(next.readableBytes(), target.remaining());
        target.put(next.nioBuffer(next.readerIndex(), count));
        if (!next.skipBytes(count).isReadable()) {
            received.remove().release();
        }
        return count;
    }

    @Override
    public int write(ByteBuffer source) {
        int count = source.remaining();
        sending = true;
        channel.writeAndFlush(channel.alloc().heapBuffer(count).writeBytes(source))
                .addListener(sent -> {
                    sending = false;
                    takeTurnSoon();
                });
        return count;
    }

    @Override
    public boolean isOpen() {
        return channel.isOpen();
    }

    @Override
    public void close() {
        ConnectionGuard.closeAtOnce(channel);
    }

    /** A scheduled task runs after the next look at the sockets, so that a long reply holds up no other client. */
    private void takeTurnSoon() {
        channel.eventLoop().schedule(this::takeTurn, 0, TimeUnit.NANOSECONDS);
    }

    private void takeTurn() {
        try {
            if (isOpen() && !sending) {
                answer();
            }
            channel.config().setAutoRead(received.isEmpty());
        } catch (IOException | RuntimeException bug) {
            close();
            EventLoop.reportBug(bug);
        }
    }

    private void answer() throws IOException {
        while (commands.hasRoom() && !received.isEmpty()) {
            commands.readFrom(this);
        }
        session.answer();
        if (!replies.isEmpty()) {
            replies.sendTo(this);
        } else if (session.hasEnded()) {
            channel.close();
        }
    }
}

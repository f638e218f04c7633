package dev.firn.sidecar.net;

import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOption;
import io.netty.channel.FixedRecvByteBufAllocator;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;

/**
 * Bounds what one connection can make the process hold. It sits in Netty's pipeline, next to the socket, because
 * Vert.x has no options for these buffers and its own close waits until the client has read all that was written.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A close cannot fail in a way that needs handling.
public final class ConnectionGuard extends ChannelDuplexHandler {
    /** Every request in one read is parsed at once, and takes many times its size while it waits its turn. */
    private static final int READ_BYTES = 1_024;

    /** Above this much unsent, a client that pipelines gets no further replies until it reads. */
    private static final WriteBufferWaterMark UNSENT_BYTES = new WriteBufferWaterMark(2 * 1024, 4 * 1024);

    private final ConnectionLimit limit;
    private final long maxUnreadMs;
    private boolean awaitingRead;

    public ConnectionGuard(ConnectionLimit limit, long maxUnreadMs) {
        this.limit = limit;
        this.maxUnreadMs = maxUnreadMs;
    }

    /** Closes a guarded channel past the handlers behind the guard, which would wait for the client to read. */
    public static void closeAtOnce(Channel channel) {
        ChannelHandlerContext guard = channel.pipeline().context(ConnectionGuard.class);
        if (guard != null) {
            guard.close();
        }
    }

    /** Admits the connection, or closes it. This comes before the first read. */
    @Override
    public void channelActive(ChannelHandlerContext context) {
        Channel channel = context.channel();
        if (!limit.admit()) {
            context.close();
            return;
        }
        channel.closeFuture().addListener(closed -> limit.release());
        channel.config()
                .setRecvByteBufAllocator(new FixedRecvByteBufAllocator(READ_BYTES))
                .setWriteBufferWaterMark(UNSENT_BYTES)
                .setOption(ChannelOption.SO_SNDBUF, limit.sendBufferBytes());
        context.fireChannelActive();
    }

    @Override
    public void flush(ChannelHandlerContext context) {
        context.flush();
        limitUnreadTime(context);
    }

    /** Closes the connection unless the kernel takes all that is unsent in time. A usual reply needs no timer. */
    private void limitUnreadTime(ChannelHandlerContext context) {
        Channel channel = context.channel();
        if (awaitingRead || channel.bytesBeforeUnwritable() >= UNSENT_BYTES.high() || !channel.isActive()) {
            return;
        }
        awaitingRead = true;
        ScheduledFuture<?> timer =
                context.executor().schedule(() -> context.close(), maxUnreadMs, TimeUnit.MILLISECONDS);
        context.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(sent -> {
            timer.cancel(false);
            // More may have been written meanwhile. The check waits until the flush that is under way has ended.
            context.executor().execute(() -> {
                awaitingRead = false;
                limitUnreadTime(context);
            });
        });
    }
}

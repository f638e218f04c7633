package dev.firn.sidecar.http;

import dev.firn.sidecar.net.ConnectionLimit;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOption;
import io.netty.channel.FixedRecvByteBufAllocator;
import io.netty.channel.WriteBufferWaterMark;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.net.impl.ConnectionBase;

/** The controls over a connection that Vert.x's public API lacks. Only this class reaches beneath it. */
final class Sockets {
    /** Every request in one read is parsed at once, and takes many times its size while it waits its turn. */
    private static final int READ_BYTES = 1_024;

    /** Above this much unsent, a client that pipelines gets no further replies until it reads. */
    private static final WriteBufferWaterMark UNSENT_BYTES = new WriteBufferWaterMark(2 * 1024, 4 * 1024);

    private Sockets() {}

    /** Call it before the first read. */
    static void boundBuffers(HttpConnection connection, ConnectionLimit limit) {
        Channel channel = netty(connection).channel();
        // A connection is the only way to the listening socket. This holds for all that come after the first.
        channel.parent().config().setOption(ChannelOption.SO_RCVBUF, ConnectionLimit.RECEIVE_BUFFER_BYTES);
        channel.config()
                .setRecvByteBufAllocator(new FixedRecvByteBufAllocator(READ_BYTES))
                .setWriteBufferWaterMark(UNSENT_BYTES)
                .setOption(ChannelOption.SO_SNDBUF, limit.sendBufferBytes());
        channel.pipeline().addFirst(new RequestHeapEstimator(limit));
    }

    /** Closes it now. Vert.x's own close waits until all that was written has been read. */
    @SuppressWarnings("FutureReturnValueIgnored")
    static void abort(HttpConnection connection) {
        netty(connection).close();
    }

    private static ChannelHandlerContext netty(HttpConnection connection) {
        return ((ConnectionBase) connection).channelHandlerContext();
    }
}

package dev.firn.sidecar.http;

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

    /** What the kernel holds for a slow reader counts against the container's memory too. */
    private static final int SEND_BUFFER_BYTES = 64 * 1024;

    /** Above this much unsent, a client that pipelines gets no further replies until it reads. */
    private static final WriteBufferWaterMark UNSENT_BYTES = new WriteBufferWaterMark(4 * 1024, 8 * 1024);

    private Sockets() {}

    /** Call it before the first read. */
    static void boundBuffers(HttpConnection connection) {
        netty(connection)
                .channel()
                .config()
                .setRecvByteBufAllocator(new FixedRecvByteBufAllocator(READ_BYTES))
                .setWriteBufferWaterMark(UNSENT_BYTES)
                .setOption(ChannelOption.SO_SNDBUF, SEND_BUFFER_BYTES);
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

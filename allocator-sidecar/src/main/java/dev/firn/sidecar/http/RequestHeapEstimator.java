package dev.firn.sidecar.http;

import dev.firn.sidecar.net.ConnectionGuard;
import dev.firn.sidecar.net.ConnectionLimit;
import dev.firn.sidecar.net.HeapBudget;
import dev.firn.sidecar.net.HeapReservation;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.util.ByteProcessor;
import java.util.function.Supplier;

/**
 * Estimates the heap that one connection's unanswered requests take once parsed, which can be a hundred times their
 * size. The limits on one request do not bound that over a thousand connections, so a large need draws on a shared
 * budget, and the connection is closed if that is spent.
 */
final class RequestHeapEstimator extends ChannelDuplexHandler implements ByteProcessor {
    private static final int HEAP_PER_BYTE = 2;
    private static final int HEAP_PER_LINE = 128;

    private final ConnectionLimit limit;
    private final Supplier<HeapBudget> budget;
    private int unansweredHeapBytes;

    /** The reservation is kept until the connection closes, since the parser's buffers never shrink. */
    private final HeapReservation reservation;

    RequestHeapEstimator(ConnectionLimit limit, Supplier<HeapBudget> budget) {
        this.budget = budget;
        this.limit = limit;
        this.reservation = limit.reserveForRequests();
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf bytes = (ByteBuf) message;
        bytes.forEachByte(this);
        if (reservation.growTo(unansweredHeapBytes, budget.get())) {
            context.fireChannelRead(bytes);
        } else {
            limit.countRefusal();
            bytes.release();
            ConnectionGuard.closeAtOnce(context.channel());
        }
    }

    @Override
    public boolean process(byte next) {
        unansweredHeapBytes += next == '\n' ? HEAP_PER_LINE : HEAP_PER_BYTE;
        return true;
    }

    @Override
    public void flush(ChannelHandlerContext context) {
        unansweredHeapBytes = 0;
        context.flush();
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
        reservation.release();
    }
}

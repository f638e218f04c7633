package dev.firn.sidecar.redis;

import io.netty.channel.IoEventLoop;
import io.netty.channel.IoRegistration;
import io.netty.channel.nio.NioIoOps;
import io.netty.channel.nio.NioSelectableChannelIoHandle;
import io.vertx.core.Context;
import io.vertx.core.internal.ContextInternal;
import java.io.IOException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;

/**
 * A JDK channel on the event loop's selector. With no pipeline or buffer pool between, a round trip costs one wait, one
 * read and one write, and a connection's memory is fixed.
 */
final class LoopChannel {
    interface Owner {
        /** Takes the operations of {@link SelectionKey} that are ready. A failure closes the channel. */
        void onReady(int readyOps) throws IOException;

        /** Runs once, whoever closed it. */
        void onClosed();
    }

    private final Context context;
    private final SelectableChannel channel;
    private final Owner owner;
    private final IoRegistration registration;
    private int awaitedOps;

    /** Call it on the loop, with a non-blocking channel. */
    LoopChannel(Context context, SelectableChannel channel, Owner owner) {
        this.context = context;
        this.channel = channel;
        this.owner = owner;
        IoEventLoop loop = (IoEventLoop) ((ContextInternal) context).nettyEventLoop();
        this.registration = loop.register(new Handle()).syncUninterruptibly().getNow();
    }

    void await(int ops) {
        if (ops != awaitedOps && isOpen()) {
            awaitedOps = ops;
            registration.submit(NioIoOps.valueOf(ops));
        }
    }

    boolean isOpen() {
        return channel.isOpen();
    }

    void close() {
        if (isOpen()) {
            close(channel);
            registration.cancel();
            owner.onClosed();
        }
    }

    static void close(SelectableChannel channel) {
        try {
            channel.close();
        } catch (IOException ignored) {
            // It counts as closed all the same.
        }
    }

    private final class Handle extends NioSelectableChannelIoHandle<SelectableChannel> {
        Handle() {
            super(channel);
        }

        @Override
        protected void handle(SelectableChannel ready, SelectionKey key) {
            try {
                owner.onReady(key.readyOps());
            } catch (IOException broken) {
                close();
            } catch (RuntimeException bug) {
                close();
                ((ContextInternal) context).reportException(bug);
            }
        }

        @Override
        public void close() {
            LoopChannel.this.close();
        }
    }
}

package dev.firn.sidecar.redis;

import dev.firn.sidecar.net.EventLoop;
import io.netty.channel.IoRegistration;
import io.netty.channel.nio.NioIoOps;
import io.netty.channel.nio.NioSelectableChannelIoHandle;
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

        /** Runs once, whoever closed the channel. */
        void onClosed();
    }

    private final SelectableChannel channel;
    private final Owner owner;
    private final IoRegistration registration;
    private int awaitedOps;

    /** Registers a non-blocking channel. Call it on the loop. */
    LoopChannel(EventLoop loop, SelectableChannel channel, Owner owner) {

        this.channel = channel;
        this.owner = owner;

        this.registration =
                loop.netty().register(new Handle()).syncUninterruptibly().getNow();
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
                EventLoop.reportBug(bug);
            }
        }

        @Override
        public void close() {
            LoopChannel.this.close();
        }
    }
}

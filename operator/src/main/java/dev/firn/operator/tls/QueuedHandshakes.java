package dev.firn.operator.tls;

import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.ssl.DelegatingSslContext;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslProvider;
import io.vertx.core.net.JdkSSLEngineOptions;
import io.vertx.core.spi.tls.DefaultSslContextFactory;
import io.vertx.core.spi.tls.SslContextFactory;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;

/**
 * TLS options that run handshakes one at a time, and close a new connection at once when too many are waiting.
 * Otherwise a crowd's handshakes would starve the requests behind them, which would time out and come back with more
 * handshakes.
 */
public final class QueuedHandshakes extends JdkSSLEngineOptions {
    /** This is a second or two of work on a busy node, which leaves most of a sidecar's timeout for the reply. */
    private static final int MAX_QUEUED = 128;

    private final Executor queue;

    public QueuedHandshakes() {
        this(new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS, new ArrayBlockingQueue<>(MAX_QUEUED)));
    }

    QueuedHandshakes(Executor queue) {
        this.queue = queue;
    }

    @Override
    public QueuedHandshakes copy() {
        return new QueuedHandshakes(queue);
    }

    @Override
    public SslContextFactory sslContextFactory() {
        return new DefaultSslContextFactory(SslProvider.JDK, true) {
            @Override
            public SslContext create() throws SSLException {
                return new Queued(super.create(), queue);
            }
        };
    }

    private static final class Queued extends DelegatingSslContext {
        private final Executor queue;

        Queued(SslContext context, Executor queue) {
            super(context);
            this.queue = queue;
        }

        @Override
        protected SslHandler newHandler(
                ByteBufAllocator allocator, String peerHost, int peerPort, boolean startTls, Executor ignored) {
            return super.newHandler(allocator, peerHost, peerPort, startTls, queue);
        }

        @Override
        protected void initEngine(SSLEngine engine) {}
    }
}

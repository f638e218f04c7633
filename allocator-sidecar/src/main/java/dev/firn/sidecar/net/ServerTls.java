package dev.firn.sidecar.net;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import java.security.cert.X509Certificate;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The TLS of a gateway's ports. A new identity applies to new connections, and open ones go on. Use it on the event loop. */
public final class ServerTls implements AutoCloseable {
    private static final int MAX_WAITING_HANDSHAKE_STEPS = 2_048;

    /** Handshakes take turns on a thread of their own, so that a crowd of them delays no open connection. */
    private final ExecutorService handshakes = new ThreadPoolExecutor(
            1,
            1,
            0,
            TimeUnit.SECONDS,
            new ArrayBlockingQueue<>(MAX_WAITING_HANDSHAKE_STEPS),
            task -> new Thread(task, "tls-handshakes"));

    private volatile TlsIdentity identity;

    public ServerTls(TlsIdentity identity) {
        this.identity = identity;
    }

    public void replace(TlsIdentity renewed) {
        identity = renewed;
    }

    /** The certificate that new connections are shown. Any thread may ask. */
    public X509Certificate leafCertificate() {
        return identity.leafCertificate();
    }

    public ChannelHandler newHandler(Channel channel) {
        return identity.context().newHandler(channel.alloc(), handshakes);
    }

    @Override
    public void close() {
        handshakes.shutdownNow();
    }
}

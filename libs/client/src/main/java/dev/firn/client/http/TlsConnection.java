package dev.firn.client.http;

import java.io.BufferedInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.channels.SocketChannel;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;

/** A TLS connection to a server whose certificate has the host's name. */
final class TlsConnection implements Connection {
    private final Socket tcp;
    private final SSLSocket tls;
    private final InputStream received;
    private long deadlineNs;

    private TlsConnection(Socket tcp, SSLSocket tls) throws IOException {
        this.tcp = tcp;
        this.tls = tls;
        this.received = new BufferedInputStream(new FilterInputStream(tls.getInputStream()) {
            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                tcp.setSoTimeout(Connection.leftMs(deadlineNs));
                return super.read(into, offset, length);
            }
        });
    }

    /** The handshake has the later deadline, since its first run in a JVM takes far longer than connecting does. */
    static TlsConnection open(
            InetSocketAddress remote, String host, SSLSocketFactory factory, long connectDeadlineNs, long deadlineNs)
            throws IOException {
        // A channel's socket can be interrupted, and uses no proxy that the application has set.
        Socket tcp = SocketChannel.open().socket();
        try {
            tcp.setTcpNoDelay(true);
            tcp.connect(remote, Connection.leftMs(connectDeadlineNs));
            SSLSocket tls = (SSLSocket) factory.createSocket(tcp, host, remote.getPort(), true);
            SSLParameters parameters = tls.getSSLParameters();
            parameters.setEndpointIdentificationAlgorithm("HTTPS");
            tls.setSSLParameters(parameters);
            tcp.setSoTimeout(Connection.leftMs(deadlineNs));
            tls.startHandshake();
            return new TlsConnection(tcp, tls);
        } catch (IOException | RuntimeException failure) {
            Connection.discard(tcp);
            throw failure;
        }
    }

    @Override
    public InputStream send(byte[] request, long replyDeadlineNs) throws IOException {
        deadlineNs = replyDeadlineNs;
        // A request is far smaller than the socket's buffer, so this does not wait.
        tls.getOutputStream().write(request);
        return received;
    }

    /** Closes the TCP socket alone, since closing TLS would wait for the server. */
    @Override
    public void close() {
        Connection.discard(tcp);
    }
}

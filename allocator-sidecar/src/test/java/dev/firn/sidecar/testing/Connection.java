package dev.firn.sidecar.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;

/** A bare connection that speaks HTTP/1.1, and can also misbehave: send anything, pipeline, or not read. */
public final class Connection implements AutoCloseable {
    private final SocketChannel channel;
    private final InputStream in;
    private final WritableByteChannel out;

    private Connection(SocketAddress address) {
        this(address, null);
    }

    private Connection(SocketAddress address, SSLContext tls) {
        try {
            this.channel = SocketChannel.open(address);
            Socket secure =
                    tls == null ? null : tls.getSocketFactory().createSocket(channel.socket(), "localhost", 0, true);
            this.in = new BufferedInputStream(
                    secure == null ? Channels.newInputStream(channel) : secure.getInputStream());
            this.out = secure == null ? channel : Channels.newChannel(secure.getOutputStream());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    public static Connection to(int port, SSLContext tls) {
        return new Connection(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), tls);
    }

    public static Connection to(Path socket) {
        return new Connection(UnixDomainSocketAddress.of(socket));
    }

    public static Connection to(int port) {
        return new Connection(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
    }

    public static Answer get(Path socket, String target, String... headers) {
        try (Connection connection = to(socket)) {
            return connection.send(request("GET", target, headers)).read();
        }
    }

    public static Answer get(int port, String target) {
        try (Connection connection = to(port)) {
            return connection.get(target);
        }
    }

    public Answer get(String target) {
        return send(request("GET", target)).read();
    }

    public static String request(String method, String target, String... headers) {
        return method + " " + target + " HTTP/1.1\r\nHost: firn\r\n"
                + Stream.of(headers).map(header -> header + "\r\n").collect(Collectors.joining()) + "\r\n";
    }

    public Connection send(String text) {
        try {
            out.write(ByteBuffer.wrap(text.getBytes(UTF_8)));
            return this;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Sends as much as the kernel takes without waiting. */
    public Connection offer(String text) throws IOException {
        channel.configureBlocking(false);
        channel.write(ByteBuffer.wrap(text.getBytes(UTF_8)));
        channel.configureBlocking(true);
        return this;
    }

    public Answer read() {
        try {
            int status = Integer.parseInt(line().split(" ", -1)[1]);
            Map<String, String> headers = new HashMap<>();
            for (String line = line(); !line.isEmpty(); line = line()) {
                String[] header = line.split(": ", 2);
                headers.put(header[0].toLowerCase(Locale.ROOT), header[1]);
            }
            String length = headers.get("content-length");
            return new Answer(
                    status,
                    headers,
                    new String(length == null ? chunks() : in.readNBytes(Integer.parseInt(length)), UTF_8));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private byte[] chunks() throws IOException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        for (int size = -1; size != 0; line()) {
            size = Integer.parseInt(line(), 16);
            body.write(in.readNBytes(size));
        }
        return body.toByteArray();
    }

    String text(int bytes) throws IOException {
        return new String(in.readNBytes(bytes), UTF_8);
    }

    String line() throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next = in.read(); next != '\n'; next = in.read()) {
            if (next < 0) {
                throw new EOFException("the server hung up");
            }
            line.append((char) next);
        }
        return line.toString().strip();
    }
}

package dev.firn.bench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Puts load on a server over many TCP connections, each with one request under way, and checks that each connection's IDs
 * rise. It polls without sleeping, so that no server pays for waking it.
 *
 * @param key what it presents, if anything: once by {@code AUTH}, or in each HTTP request
 */
record TcpLoadGenerator(ServerProcess server, int port, Protocol protocol, String name, Optional<String> key) {
    static final int CONNECTIONS = 64;

    record Result(double thousandsPerS, double serverCpuUsPerRequest) {
        double serverBusyPercent() {
            return thousandsPerS * serverCpuUsPerRequest / 10;
        }
    }

    Result run(Duration span) throws IOException {
        List<Session> sessions = new ArrayList<>();
        try (Selector selector = Selector.open()) {
            while (sessions.size() < CONNECTIONS) {
                sessions.add(new Session(selector));
            }
            Duration cpuBefore = server.cpuTime();
            long startNs = System.nanoTime();
            long replies = 0;
            for (Session session : sessions) {
                session.send();
            }
            for (int underWay = CONNECTIONS;
                    underWay > 0;
                    selector.selectedKeys().clear()) {
                selector.selectNow();
                boolean goesOn = System.nanoTime() - startNs < span.toNanos();
                for (SelectionKey ready : selector.selectedKeys()) {
                    Session session = (Session) ready.attachment();
                    if (session.receive()) {
                        replies++;
                        if (goesOn) {
                            session.send();
                        } else {
                            underWay--;
                        }
                    }
                }
            }
            return new Result(
                    replies * 1e6 / (System.nanoTime() - startNs),
                    server.cpuTime().minus(cpuBefore).toNanos() / 1e3 / replies);
        } finally {
            for (Session session : sessions) {
                session.channel.close();
            }
        }
    }

    private final class Session {
        private final SocketChannel channel =
                SocketChannel.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
        private final ByteBuffer request;
        private final ByteBuffer reply = ByteBuffer.allocate(1_024);
        private long lastId;

        Session(Selector selector) throws IOException {
            String text = protocol.request(name);
            if (key.isPresent() && protocol == Protocol.HTTP) {
                text = text.replace("\r\n\r\n", "\r\nAuthorization: Bearer " + key.get() + "\r\n\r\n");
            } else if (key.isPresent()) {
                // A refusal here shows as a refusal of the first request.
                channel.write(
                        ISO_8859_1.encode("*2\r\n$4\r\nAUTH\r\n$" + key.get().length() + "\r\n" + key.get() + "\r\n"));
                channel.read(reply);
            }
            this.request = ByteBuffer.allocateDirect(text.length()).put(text.getBytes(ISO_8859_1));
            channel.setOption(StandardSocketOptions.TCP_NODELAY, true)
                    .configureBlocking(false)
                    .register(selector, SelectionKey.OP_READ, this);
        }

        void send() throws IOException {
            reply.clear();
            channel.write(request.rewind());
        }

        /** Reads once, and returns whether the reply is whole. */
        boolean receive() throws IOException {
            if (channel.read(reply) < 0) {
                throw new EOFException("port " + port + " closed the connection");
            }
            String received = new String(reply.array(), 0, reply.position(), ISO_8859_1);
            int end = protocol.replyEnd(received, 0);
            if (end == Protocol.INCOMPLETE) {
                return false;
            }
            long id = protocol.id(received, 0, end);
            if (id == Protocol.REFUSED) {
                throw new IOException("port " + port + " refused a request: " + received);
            }
            lastId = DrawLoops.above(lastId, id);
            return true;
        }
    }
}

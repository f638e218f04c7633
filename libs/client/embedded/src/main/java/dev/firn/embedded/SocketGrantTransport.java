package dev.firn.embedded;

import static java.util.Objects.requireNonNullElseGet;

import dev.firn.client.http.Address;
import dev.firn.client.http.Endpoint;
import dev.firn.client.http.HttpReply;
import dev.firn.client.http.HttpSession;
import dev.firn.client.http.Json;
import dev.firn.issuer.pod.OperatorEndpoint;
import dev.firn.issuer.transport.GrantTransport;
import dev.firn.model.Bindings;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.Request;
import dev.firn.model.protocol.WireFormat;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Sends requests to the operator over HTTPS, with the pod's token. It uses the JDK's sockets, and keeps no thread or connection while idle. */
final class SocketGrantTransport implements GrantTransport, AutoCloseable {
    private static final int MAX_CONNECTIONS = 4;

    /** This many names share a connection, since in a new JVM a handshake costs more than their requests do. */
    private static final int NAMES_PER_CONNECTION = 16;

    private final OperatorEndpoint operator;

    /** The sessions that no request is using, the most recently used first. There are no more than there are threads. */
    private final Deque<HttpSession> idle = new ConcurrentLinkedDeque<>();

    /** The issuer limits what can queue here, to one request for each resource and each name. */
    private final ThreadPoolExecutor executor;

    SocketGrantTransport(OperatorEndpoint operator, Bindings bindings) {
        int connections = bindings.wildcard()
                ? MAX_CONNECTIONS
                : Math.min(MAX_CONNECTIONS, 1 + bindings.byName().size() / NAMES_PER_CONNECTION);
        this.operator = operator;
        this.executor = new ThreadPoolExecutor(
                connections,
                connections,
                OperatorEndpoint.KEEP_ALIVE_S,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                this::newThread);
        executor.allowCoreThreadTimeOut(true);
    }

    /** Begins the first TLS handshake, which takes most of the time to the first ID, while the rest of the holder starts. */
    void connect() {
        executor.execute(() -> {
            HttpSession session = newSession();
            try {
                session.connect(newDeadlineNs());
            } catch (IOException failure) {
                // The first request connects again, and reports the failure.
            }
            idle.push(session);
        });
    }

    @Override
    public CompletableFuture<Reply> send(Request request) {
        long deadlineNs = newDeadlineNs();
        return CompletableFuture.supplyAsync(() -> exchange(request, deadlineNs), executor);
    }

    @Override
    public void close() {
        executor.shutdownNow();
        idle.forEach(HttpSession::close);
    }

    private Reply exchange(Request request, long deadlineNs) {
        HttpSession session = requireNonNullElseGet(idle.poll(), this::newSession);
        Reply reply;
        try {
            String headers =
                    "Content-Type: application/json\r\nAuthorization: " + operator.readAuthorization() + "\r\n";
            reply = parse(session.send(WireFormat.PATH, headers, Json.write(WireFormat.write(request)), deadlineNs));
        } catch (IOException failure) {
            reply = operator.unavailable(failure);
        }
        if (OperatorEndpoint.isReplicaFault(reply)) {
            // Every open connection may lead to that replica.
            session.failOver();
            idle.forEach(HttpSession::disconnect);
        }
        idle.push(session);
        return reply;
    }

    private HttpSession newSession() {
        return new HttpSession(new Endpoint(List.of(new Address.Tcp(
                operator.url().getHost(), operator.port(), Optional.of(Endpoint.tlsTrusting(operator.trust()))))));
    }

    private static long newDeadlineNs() {
        return System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(REPLY_TIMEOUT_MS);
    }

    private static Reply parse(HttpReply reply) throws ProtocolException {
        try {
            return WireFormat.readReply(Json.parse(reply.body()).texts());
        } catch (ProtocolException | IllegalArgumentException malformed) {
            throw new ProtocolException(
                    "HTTP %d with no valid reply: %s".formatted(reply.status(), malformed.getMessage()));
        }
    }

    /** A thread ends after some idle seconds. It closes the connection that was used longest ago, so none outlives the last thread. */
    private Thread newThread(Runnable work) {
        return new DaemonThreads("firn-grants").newThread(() -> {
            try {
                work.run();
            } finally {
                Optional.ofNullable(executor.getPoolSize() < idle.size() ? idle.pollLast() : null)
                        .ifPresent(HttpSession::close);
            }
        });
    }
}

package dev.firn.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.ProtocolException;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Calls the sidecar's HTTP API. It connects on demand, and keeps one idle connection between requests. */
final class SidecarApi implements AutoCloseable {
    private interface Reader<T> {
        T read(HttpReply reply) throws ProtocolException;
    }

    private final SidecarAddress address;
    private final Duration requestTimeout;
    private final AtomicReference<@Nullable SidecarConnection> idle = new AtomicReference<>();
    private volatile boolean closed;

    SidecarApi(SidecarAddress address, Duration requestTimeout) {
        this.address = address;
        this.requestTimeout = requestTimeout;
    }

    /** Fetches raw IDs as runs. A pool may give fewer than {@code count}. */
    List<Run> runs(String name, int count, ScramblePolicy policy) {
        return get(
                path(name) + "/runs?count=" + count,
                policy == ScramblePolicy.DRAW_RAW ? "Firn-Raw-Ids: true\r\n" : "",
                reply -> ReplyParser.runs(Json.parse(reply.body()), count));
    }

    /** Fetches scrambled IDs with their raw ones. A pool may give fewer than {@code count}. */
    ReplyParser.Pairs pairs(IdForm form, int count) {
        return get(path(form.name()) + "/pairs?count=" + count, reply -> ReplyParser.pairs(reply.body(), count, form));
    }

    IdForm form(String name) {
        try {
            return get(path(name) + "/form", reply -> ReplyParser.form(name, Json.parse(reply.body())));
        } catch (FirnRefusedException refused) {
            throw refused.reason().equals("BadRequest")
                    ? new FirnRefusedException(new Problem(
                            "BadRequest",
                            "The sidecar does not tell the form of %s. If it is older than this client, upgrade Firn and replace the pod. It says: %s"
                                    .formatted(name, refused.detail())))
                    : refused;
        }
    }

    String encode(String name, long rawId) {
        return get(path(name) + "/encode/" + rawId, HttpReply::body);
    }

    long decode(String name, String publicId) {
        return get(path(name) + "/decode/" + escape(publicId), reply -> ReplyParser.rawId(Json.parse(reply.body())));
    }

    SidecarStatus status() {
        return get("/v1/status", reply -> ReplyParser.status(Json.parse(reply.body())));
    }

    /** Closes the idle connection, from any thread. A request under way closes its own connection when it ends. */
    @Override
    public void close() {
        closed = true;
        SidecarConnection connection = idle.getAndSet(null);
        if (connection != null) {
            connection.close();
        }
    }

    private static String path(String name) {
        return "/v1/ids/" + escape(name);
    }

    /** Escapes text as one segment of a URL's path, where a plus sign does not mean a space. */
    private static String escape(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    private <T> T get(String target, Reader<T> reader) {
        return get(target, "", reader);
    }

    private <T> T get(String target, String headerLines, Reader<T> reader) {
        try {
            HttpReply reply = exchange(target, headerLines);
            if (reply.status() == 200) {
                return reader.read(reply);
            }
            // The sidecar asks for a wait of over a second only when a person has to act.
            Problem problem = ReplyParser.problem(Json.parse(reply.body()));
            throw reply.status() >= 500 && reply.retryAfterS() <= 1
                    ? new FirnUnavailableException(problem, null)
                    : new FirnRefusedException(problem);
        } catch (ProtocolException malformed) {
            throw unavailable("BadReply", "gave a reply that cannot be used", "Check that this is Firn", malformed);
        } catch (IOException failure) {
            throw unavailable("Unreachable", "does not answer", "Check that it is running", failure);
        }
    }

    /**
     * Sends one request. The connection is reused only after a whole reply, so the rest of one reply is never read as
     * the next.
     */
    private HttpReply exchange(String target, String headerLines) throws IOException {
        long deadlineNs = System.nanoTime() + requestTimeout.toNanos();
        SidecarConnection connection = idle.getAndSet(null);
        if (connection == null) {
            connection = SidecarConnection.open(address, deadlineNs);
        }
        boolean reusable = false;
        try {
            String request = "GET " + target + " HTTP/1.1\r\nHost: localhost\r\n" + headerLines + "\r\n";
            HttpReply reply = HttpReply.read(connection.send(request.getBytes(UTF_8), deadlineNs));
            reusable = true;
            return reply;
        } finally {
            if (reusable) {
                keep(connection);
            } else {
                connection.close();
            }
        }
    }

    private void keep(SidecarConnection connection) {
        if (!idle.compareAndSet(null, connection)) {
            connection.close();
        }
        if (closed) {
            close();
        }
    }

    private FirnUnavailableException unavailable(String reason, String fault, String remedy, IOException cause) {
        String detail = "The sidecar at %s %s (%s). %s.".formatted(address, fault, cause.getMessage(), remedy);
        return new FirnUnavailableException(new Problem(reason, detail), cause);
    }
}

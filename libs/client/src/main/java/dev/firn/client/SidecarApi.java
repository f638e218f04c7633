package dev.firn.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.ProtocolException;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The sidecar's HTTP API, over connections that are made on demand. It keeps one between requests. */
final class SidecarApi implements AutoCloseable {
    private interface Reader<T> {
        T read(HttpReply reply) throws ProtocolException;
    }

    private final Address address;
    private final Duration requestTimeout;
    private final AtomicReference<@Nullable Connection> idle = new AtomicReference<>();
    private volatile boolean closed;

    SidecarApi(Address address, Duration requestTimeout) {
        this.address = address;
        this.requestTimeout = requestTimeout;
    }

    /** A pool may give fewer IDs than {@code count}. */
    List<Run> runs(String name, int count, Scrambled scrambled) {
        return get(
                path(name) + "/runs?count=" + count,
                scrambled == Scrambled.DRAW_RAW ? "Firn-Raw-Ids: true\r\n" : "",
                reply -> Documents.runs(Json.parse(reply.body()), count));
    }

    /** A pool may give fewer IDs than {@code count}. */
    Documents.Pairs pairs(IdForm form, int count) {
        return get(path(form.name()) + "/pairs?count=" + count, reply -> Documents.pairs(reply.body(), count, form));
    }

    IdForm form(String name) {
        try {
            return get(path(name) + "/form", reply -> Documents.form(name, Json.parse(reply.body())));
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
        return get(path(name) + "/decode/" + escape(publicId), reply -> Documents.rawId(Json.parse(reply.body())));
    }

    SidecarStatus status() {
        return get("/v1/status", reply -> Documents.status(Json.parse(reply.body())));
    }

    /** Any thread may call it. A request under way closes its connection when it ends. */
    @Override
    public void close() {
        closed = true;
        Connection connection = idle.getAndSet(null);
        if (connection != null) {
            connection.close();
        }
    }

    private static String path(String name) {
        return "/v1/ids/" + escape(name);
    }

    /** Makes any text one segment of a path, where a plus sign does not mean a space. */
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
            // The sidecar asks for a longer wait when it takes a person to end the trouble.
            Problem problem = Documents.problem(Json.parse(reply.body()));
            throw reply.status() >= 500 && reply.retryAfterS() <= 1
                    ? new FirnUnavailableException(problem, null)
                    : new FirnRefusedException(problem);
        } catch (ProtocolException garbled) {
            throw unavailable("BadReply", "gave a reply that cannot be used", "Check that this is Firn", garbled);
        } catch (IOException failure) {
            throw unavailable("Unreachable", "does not answer", "Check that it is running", failure);
        }
    }

    /** A connection is kept only after a whole reply, so the rest of one is never taken for the next. */
    private HttpReply exchange(String target, String headerLines) throws IOException {
        long deadlineNs = System.nanoTime() + requestTimeout.toNanos();
        Connection connection = idle.getAndSet(null);
        if (connection == null) {
            connection = Connection.open(address, deadlineNs);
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

    private void keep(Connection connection) {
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

package dev.firn.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.client.http.HttpReply;
import dev.firn.client.http.HttpSession;
import dev.firn.client.http.Json;
import dev.firn.model.encoding.Format;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import javax.net.ssl.SSLHandshakeException;

/** Calls the HTTP API of a sidecar or a gateway, over one connection. */
final class HttpApi implements AutoCloseable {
    private interface Reader<T> {
        T read(HttpReply reply) throws ProtocolException;
    }

    /**
     * The IDs of a reply, and what its headers say of them.
     *
     * @param replica tells a gateway's replicas apart. It is empty for a sidecar
     * @param validForMs for a dated pool, how much longer the IDs have the right date
     * @param isGloballyOrdered whether the pool has {@code ordering: Global}
     */
    record Drawn<T>(T ids, String replica, boolean isGloballyOrdered, OptionalLong validForMs) {
        static <T> Drawn<T> of(T ids, HttpReply reply) {
            return new Drawn<>(
                    ids,
                    reply.header("firn-replica"),
                    reply.header("firn-ordering").equals("Global"),
                    Format.Decimal.read(reply.header("firn-valid-for-ms")));
        }
    }

    /** Promises that IDs of a globally ordered pool go only to calls that began before the request. */
    private static final String KEEPS_ORDER = "Firn-Ordering: Global\r\n";

    private static final int TOO_MANY_REQUESTS = 429;

    private final ServerAddress address;
    private final Duration requestTimeout;
    private final HttpSession session;

    HttpApi(ServerAddress address, Duration requestTimeout) {
        this.address = address;
        this.requestTimeout = requestTimeout;
        this.session = new HttpSession(address.endpoint());
    }

    /** Fetches raw IDs as runs. A pool may give fewer than {@code count}. */
    Drawn<List<Run>> runs(String name, int count, ScramblePolicy policy, OptionalLong shard) {
        return get(
                path(name) + "/runs?count=" + count + (shard.isPresent() ? "&shard=" + shard.getAsLong() : ""),
                policy == ScramblePolicy.DRAW_RAW ? KEEPS_ORDER + "Firn-Raw-Ids: true\r\n" : KEEPS_ORDER,
                reply -> Drawn.of(ReplyParser.runs(Json.parse(reply.body()), count), reply));
    }

    /** Fetches scrambled IDs with their raw ones. A pool may give fewer than {@code count}. */
    Drawn<ReplyParser.Pairs> pairs(IdForm form, int count) {
        return get(
                path(form.name()) + "/pairs?count=" + count,
                KEEPS_ORDER,
                reply -> Drawn.of(ReplyParser.pairs(reply.body(), count, form), reply));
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

    void disconnect() {
        session.disconnect();
    }

    @Override
    public void close() {
        session.close();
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
            HttpReply reply = session.send(
                    target, authorization() + headerLines, "", System.nanoTime() + requestTimeout.toNanos());
            if (reply.status() == 200) {
                return reader.read(reply);
            }

            // A server asks for a wait of over a second only when a person has to act.
            Problem problem = ReplyParser.problem(Json.parse(reply.body()));
            if (reply.status() >= 500) {
                session.failOver();
            }
            throw reply.status() == TOO_MANY_REQUESTS || (reply.status() >= 500 && reply.retryAfterS() <= 1)
                    ? new FirnUnavailableException(problem, null)
                    : new FirnRefusedException(problem);
        } catch (SSLHandshakeException untrusted) {
            throw unavailable(
                    "Unreachable",
                    "made no TLS connection",
                    "Check that it serves TLS, that its certificate has this host name, and that FIRN_CA_FILE holds its CA",
                    untrusted);
        } catch (ProtocolException malformed) {
            session.failOver();
            throw unavailable("BadReply", "gave a reply that cannot be used", "Check that this is Firn", malformed);
        } catch (IOException failure) {
            throw unavailable("Unreachable", "does not answer", "Check that it is running", failure);
        }
    }

    /** A key's file may be half written while it rotates, so a failure to read it is worth a retry. */
    private String authorization() {
        try {
            return address.key()
                    .map(key -> "Authorization: Bearer " + key.read() + "\r\n")
                    .orElse("");
        } catch (FirnConfigurationException unreadable) {
            throw new FirnUnavailableException(unreadable.problem(), unreadable);
        }
    }

    private FirnUnavailableException unavailable(String reason, String fault, String remedy, IOException cause) {
        String detail = "Firn at %s %s (%s). %s.".formatted(address, fault, cause.getMessage(), remedy);
        return new FirnUnavailableException(new Problem(reason, detail), cause);
    }
}

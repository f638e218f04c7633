package dev.firn.client.http;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Sends requests to an {@link Endpoint}. It connects on demand, and keeps one idle connection between requests. Thread-safe. */
public final class HttpSession implements AutoCloseable {
    private final Endpoint endpoint;
    private final AtomicReference<Endpoint.@Nullable Opened> idle = new AtomicReference<>();
    private volatile boolean closed;

    public HttpSession(Endpoint endpoint) {
        this.endpoint = endpoint;
    }

    /**
     * Sends one request, once. The connection is reused only after a whole reply, so the rest of one reply is never read as
     * the next. All text must be ASCII.
     *
     * @param headerLines each ends in CRLF
     * @param body of a POST, or empty text for a GET
     * @param deadlineNs in {@link System#nanoTime}
     */
    public HttpReply send(String target, String headerLines, String body, long deadlineNs) throws IOException {
        Endpoint.Opened opened = idle.getAndSet(null);
        if (opened == null) {
            opened = endpoint.open(deadlineNs);
        }
        StringBuilder request = new StringBuilder(body.isEmpty() ? "GET " : "POST ")
                .append(target)
                .append(" HTTP/1.1\r\nHost: ")
                .append(opened.address().authority())
                .append("\r\n")
                .append(headerLines);
        if (!body.isEmpty()) {
            request.append("Content-Length: ").append(body.length()).append("\r\n");
        }
        request.append("\r\n").append(body);
        boolean reusable = false;
        try {
            HttpReply reply =
                    HttpReply.read(opened.connection().send(request.toString().getBytes(US_ASCII), deadlineNs));
            reusable = !reply.header("connection").equalsIgnoreCase("close");
            return reply;
        } finally {
            if (reusable) {
                keep(opened);
            } else {
                leave(opened);
            }
        }
    }

    /** Connects ahead of the first request, with the TLS handshake if there is one. */
    public void connect(long deadlineNs) throws IOException {
        keep(endpoint.open(deadlineNs));
    }

    /** Closes the idle connection, and has the next one go to another replica if there is one. */
    public void failOver() {
        Endpoint.Opened opened = idle.getAndSet(null);
        if (opened != null) {
            leave(opened);
        }
    }

    /** Closes the idle connection. The next request opens another. */
    public void disconnect() {
        Endpoint.Opened opened = idle.getAndSet(null);
        if (opened != null) {
            opened.connection().close();
        }
    }

    /** Closes the idle connection. A request under way closes its own when it ends. */
    @Override
    public void close() {
        closed = true;
        disconnect();
    }

    private void keep(Endpoint.Opened opened) {
        if (!idle.compareAndSet(null, opened)) {
            opened.connection().close();
        }
        if (closed) {
            disconnect();
        }
    }

    private void leave(Endpoint.Opened opened) {
        opened.connection().close();
        endpoint.moveOnFrom(opened.choice());
    }
}

package dev.firn.client.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.ProtocolException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One HTTP/1.1 reply. It is parsed here because the JDK's HTTP client cannot use a Unix socket.
 *
 * @param headers by their names in lower case
 */
public record HttpReply(int status, Map<String, String> headers, String body) {
    public static final int MAX_LINE_BYTES = 8_192;
    public static final int MAX_HEADERS = 64;

    /** Twice the size of the largest reply, which is a full batch in which each ID is a separate run. */
    public static final int MAX_BODY_BYTES = 16 << 20;

    private static final Pattern STATUS_LINE = Pattern.compile("HTTP/1\\.[01] ([0-9]{3})( .*)?");
    private static final Pattern DECIMAL = Pattern.compile("[0-9]{1,9}");
    private static final Pattern HEX = Pattern.compile("\\p{XDigit}{1,7}");

    /**
     * Reads exactly one reply.
     *
     * @throws ProtocolException if it is malformed or too large
     * @throws EOFException if it is cut short
     */
    public static HttpReply read(InputStream in) throws IOException {
        Matcher statusLine = STATUS_LINE.matcher(line(in));
        if (!statusLine.matches()) {
            throw new ProtocolException("it is not HTTP/1");
        }
        Map<String, String> headers = readHeaders(in);
        byte[] body = "chunked".equalsIgnoreCase(headers.get("transfer-encoding"))
                ? chunks(in)
                : bytes(in, length(headers.getOrDefault("content-length", "")), MAX_BODY_BYTES);
        return new HttpReply(Integer.parseInt(statusLine.group(1)), headers, new String(body, UTF_8));
    }

    /** Returns the header with this name in lower case, or empty text. */
    public String header(String name) {
        return headers.getOrDefault(name, "");
    }

    /** The {@code Retry-After} header, or 0 if there is none. */
    public int retryAfterS() {
        return DECIMAL.matcher(header("retry-after")).matches() ? Integer.parseInt(header("retry-after")) : 0;
    }

    private static Map<String, String> readHeaders(InputStream in) throws IOException {
        Map<String, String> headers = new HashMap<>();
        for (int count = 0; count <= MAX_HEADERS; count++) {
            String line = line(in);
            if (line.isEmpty()) {
                return headers;
            }
            int colon = line.indexOf(':');
            if (colon < 1) {
                throw new ProtocolException("a header has no name");
            }
            // HTTP joins repeated headers with commas. That makes a repeated Content-Length invalid.
            headers.merge(
                    line.substring(0, colon).toLowerCase(Locale.ROOT),
                    line.substring(colon + 1).strip(),
                    (earlier, later) -> earlier + "," + later);
        }
        throw new ProtocolException("it has over " + MAX_HEADERS + " headers");
    }

    private static int length(String text) throws ProtocolException {
        if (!DECIMAL.matcher(text).matches()) {
            throw new ProtocolException("it has no valid Content-Length");
        }
        return Integer.parseInt(text);
    }

    private static byte[] chunks(InputStream in) throws IOException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        for (int size = chunkSize(in); size > 0; size = chunkSize(in)) {
            body.writeBytes(bytes(in, size, MAX_BODY_BYTES - body.size()));
            if (!line(in).isEmpty()) {
                throw new ProtocolException("a chunk is longer than it says");
            }
        }
        readHeaders(in); // Skips the trailers, and the blank line that ends the reply.
        return body.toByteArray();
    }

    private static int chunkSize(InputStream in) throws IOException {
        String line = line(in);
        if (!HEX.matcher(line).matches()) {
            throw new ProtocolException("a chunk has no valid size");
        }
        return Integer.parseInt(line, 16);
    }

    private static byte[] bytes(InputStream in, int size, int room) throws IOException {
        if (size > room) {
            throw new ProtocolException("its body is over " + MAX_BODY_BYTES + " bytes");
        }
        byte[] bytes = in.readNBytes(size);
        if (bytes.length < size) {
            throw truncated();
        }
        return bytes;
    }

    private static String line(InputStream in) throws IOException {
        StringBuilder line = new StringBuilder(48);
        for (int next = in.read(); next != '\n'; next = in.read()) {
            if (next < 0) {
                throw truncated();
            }
            if (line.length() == MAX_LINE_BYTES) {
                throw new ProtocolException("a line is over " + MAX_LINE_BYTES + " bytes");
            }
            line.append((char) next);
        }
        if (line.isEmpty() || line.charAt(line.length() - 1) != '\r') {
            throw new ProtocolException("a line does not end in CRLF");
        }
        return line.substring(0, line.length() - 1);
    }

    private static EOFException truncated() {
        return new EOFException("the connection closed");
    }
}

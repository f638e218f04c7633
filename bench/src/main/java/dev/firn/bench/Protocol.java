package dev.firn.bench;

import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Collectors;

/** Builds the request for one ID and parses its reply, for each protocol that is measured. */
enum Protocol {
    REDIS {
        @Override
        String request(String name, OptionalLong shard) {
            List<String> words = shard.isEmpty()
                    ? List.of("INCR", name)
                    : List.of("INCR", name, "SHARD", Long.toString(shard.getAsLong()));
            return words.stream()
                    .map(word -> "$" + word.length() + "\r\n" + word + "\r\n")
                    .collect(Collectors.joining("", "*" + words.size() + "\r\n", ""));
        }

        @Override
        int replyEnd(String received, int start) {
            int newline = received.indexOf('\n', start);
            return newline < 0 ? INCOMPLETE : newline + 1;
        }

        @Override
        long id(String received, int start, int end) {
            return received.charAt(start) == ':' ? Long.parseLong(received, start + 1, end - 2, 10) : REFUSED;
        }
    },
    HTTP {
        private static final String LENGTH = "content-length: ";

        @Override
        String request(String name, OptionalLong shard) {
            return "GET /v1/ids/" + name + (shard.isEmpty() ? "" : "?shard=" + shard.getAsLong())
                    + " HTTP/1.1\r\nHost: firn\r\n\r\n";
        }

        @Override
        int replyEnd(String received, int start) {
            int blankLine = received.indexOf("\r\n\r\n", start);
            if (blankLine < 0) {
                return INCOMPLETE;
            }
            int digits = received.indexOf(LENGTH, start) + LENGTH.length();
            int end = blankLine + 4 + Integer.parseInt(received, digits, received.indexOf('\r', digits), 10);
            return end > received.length() ? INCOMPLETE : end;
        }

        @Override
        long id(String received, int start, int end) {
            return received.startsWith("HTTP/1.1 200", start)
                    ? Long.parseLong(received, received.lastIndexOf('\n', end - 1) + 1, end, 10)
                    : REFUSED;
        }
    };

    static final int INCOMPLETE = -1;
    static final long REFUSED = 0;

    String request(String name) {
        return request(name, OptionalLong.empty());
    }

    abstract String request(String name, OptionalLong shard);

    /** Returns the end of the reply that begins at {@code start}, or {@link #INCOMPLETE}. */
    abstract int replyEnd(String received, int start);

    /** Returns the ID in a complete reply, or {@link #REFUSED}. */
    abstract long id(String received, int start, int end);
}

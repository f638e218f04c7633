package dev.firn.sidecar.http;

/** How a batch is written. IDs are strings in JSON, since many parsers would round them as numbers. */
enum BatchFormat {
    BARE("", "", ""),
    LINES("", "\n", "\n"),
    JSON_IDS("{\"ids\":[\"", "\",\"", "\"]}"),
    JSON_RUNS("{\"runs\":[", ",", "]}");

    final String opening;
    final String separator;
    final String closing;

    BatchFormat(String opening, String separator, String closing) {
        this.opening = opening;
        this.separator = separator;
        this.closing = closing;
    }

    CharSequence contentType() {
        return this == BARE || this == LINES ? Replies.TEXT : Replies.JSON;
    }
}

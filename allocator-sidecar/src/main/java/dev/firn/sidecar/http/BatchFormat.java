package dev.firn.sidecar.http;

/** How a batch is written. IDs are strings in Firn's own JSON, since many parsers would round them as numbers. */
enum BatchFormat {
    BARE("", "", ""),
    LINES("", "\n", "\n"),
    JSON_IDS("{\"ids\":[\"", "\",\"", "\"]}"),
    JSON_RUNS("{\"runs\":[", ",", "]}"),
    /** The format of Leaf's and Tinyid's plain replies. */
    COMMAS("", ",", ""),
    TINYID_JSON("{\"data\":[", ",", "],\"code\":200,\"message\":\"\"}");

    final String opening;
    final String separator;
    final String closing;

    BatchFormat(String opening, String separator, String closing) {
        this.opening = opening;
        this.separator = separator;
        this.closing = closing;
    }

    CharSequence contentType() {
        return switch (this) {
            case BARE, LINES -> Replies.TEXT;
            case JSON_IDS, JSON_RUNS -> Replies.JSON;
            case COMMAS -> SpringReplies.TEXT;
            case TINYID_JSON -> SpringReplies.JSON;
        };
    }
}

package dev.firn.operator.inject;

/** The pod could not get IDs as it is written, so the webhook refuses it. The message says what to change. */
final class DeniedException extends Exception {
    private static final long serialVersionUID = 1L;

    DeniedException(String message) {
        super(message);
    }
}

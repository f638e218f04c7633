package dev.firn.sidecar;

/** A sidecar or a gateway could not start. The message names the cause and the remedy. */
public final class StartException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    StartException(String message) {
        super(message);
    }

    StartException(String message, Throwable cause) {
        super(message, cause);
    }
}

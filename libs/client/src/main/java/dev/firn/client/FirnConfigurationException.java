package dev.firn.client;

/** Thrown when the client has nowhere to draw from, or one of its settings is invalid. */
public final class FirnConfigurationException extends FirnException {
    private static final long serialVersionUID = 1;

    FirnConfigurationException(String detail) {
        super(new Problem("Misconfigured", detail), null);
    }
}

package dev.firn.client;

/** The client was not told where the sidecar is, or one of its settings is wrong. */
public final class FirnConfigurationException extends FirnException {
    private static final long serialVersionUID = 1;

    FirnConfigurationException(String detail) {
        super(new Problem("Misconfigured", detail), null);
    }
}

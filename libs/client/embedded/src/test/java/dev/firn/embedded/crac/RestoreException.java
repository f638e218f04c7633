package dev.firn.embedded.crac;

public final class RestoreException extends Exception {
    private static final long serialVersionUID = 1;
}

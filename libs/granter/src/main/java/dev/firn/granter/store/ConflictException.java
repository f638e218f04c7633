package dev.firn.granter.store;

/** A write lost its compare-and-swap, and changed nothing. */
public final class ConflictException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public ConflictException(String object) {
        super(object + " changed since it was read", null, false, false);
    }
}

package dev.firn.granter.store;

import org.jspecify.annotations.Nullable;

/** The store failed or did not answer. A write may then have happened or not, and what it reserved is never served. */
public final class StoreException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public StoreException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}

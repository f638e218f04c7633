package dev.firn.cli.common;

import org.jspecify.annotations.Nullable;

/** A failure that the user can fix. Only its message is printed, with no stack trace. */
public final class UserException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public UserException(@Nullable String message) {
        super(message);
    }
}

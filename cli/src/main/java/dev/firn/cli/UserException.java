package dev.firn.cli;

import org.jspecify.annotations.Nullable;

/** A failure that the user can mend. Its message is all that is printed. */
public final class UserException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public UserException(@Nullable String message) {
        super(message);
    }
}

package dev.firn.client;

/**
 * Thrown when a retry will not help until someone acts, for example because the name is unknown or the pool is spent.
 */
public final class FirnRefusedException extends FirnException {
    private static final long serialVersionUID = 1;

    FirnRefusedException(Problem problem) {
        super(problem, null);
    }
}

package dev.firn.client;

/** The sidecar refused, and will until someone acts: the name is unknown, say, or the pool is spent. */
public final class FirnRefusedException extends FirnException {
    private static final long serialVersionUID = 1;

    FirnRefusedException(Problem problem) {
        super(problem, null);
    }
}

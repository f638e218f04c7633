package dev.firn.core.protocol;

import dev.firn.core.ResourceKey;
import java.util.OptionalInt;

/** What a sidecar asks of the operator. */
public sealed interface Request {
    /** Asks which resource of the pod's own namespace has this name or alias. */
    record Lookup(String name) implements Request {}

    /** A request about one holder's grants. */
    sealed interface OfHolder extends Request {
        ResourceKey resource();

        /** Random, and made for one acquisition. With the pod's UID it identifies the holder. */
        String token();

        OptionalInt workerId();
    }

    /**
     * Asks for a first or a further grant. One form serves both kinds, since a new sidecar knows only a name.
     *
     * @param workerId for a generator: the one to extend, if it is still the holder's
     * @param needed for a pool: IDs that callers are waiting for
     * @param wanted for a pool: IDs that would fill the buffer
     */
    record Grant(ResourceKey resource, String token, OptionalInt workerId, long needed, long wanted)
            implements OfHolder {}

    /**
     * Gives back the holder's workerId from the start of its first unused tick.
     *
     * @param workerId saves a search, if the holder knows it
     */
    record Release(ResourceKey resource, String token, OptionalInt workerId, long unusedFromMs) implements OfHolder {}
}

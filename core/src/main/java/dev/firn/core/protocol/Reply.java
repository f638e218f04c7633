package dev.firn.core.protocol;

import dev.firn.core.ResourceKey;

/** The operator's answer to a {@link Request}. */
public sealed interface Reply permits WorkerGrant, RangeGrant, Reply.Released, Reply.Found, Refusal {
    /** The holder has no workerId now, whether or not it had one. */
    record Released() implements Reply {}

    /** The resource that a name means. */
    record Found(ResourceKey resource) implements Reply {}
}

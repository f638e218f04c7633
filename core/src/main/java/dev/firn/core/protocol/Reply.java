package dev.firn.core.protocol;

/** The operator's answer to a {@link Request}. */
public sealed interface Reply permits WorkerGrant, RangeGrant, Reply.Released, Refusal {
    /** The holder has no workerId now, whether or not it had one. */
    record Released() implements Reply {}
}

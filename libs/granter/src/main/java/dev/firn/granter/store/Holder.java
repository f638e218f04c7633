package dev.firn.granter.store;

/** Who holds a workerId: a pod, by UID since names are reused, and the token of one acquisition. */
public record Holder(Pod pod, String token) {
    /** A pod's identity, as the API server vouches for it. */
    public record Pod(String namespace, String name, String uid) {}
}

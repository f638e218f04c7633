package dev.firn.simulation;

/** The three ways to run the issuer. */
enum HolderMode {
    Sidecar,
    /** It may share its pod, and so its identity and its node, with a second JVM. */
    Embedded,
    /** It may hold a pool's ordering lease, and forwards to the replica that does. */
    Gateway
}

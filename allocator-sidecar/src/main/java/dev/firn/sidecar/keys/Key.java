package dev.firn.sidecar.keys;

import java.util.Set;

/**
 * One entry of the keys file.
 *
 * @param name what logs and metrics call it
 * @param secrets any of these proves it. There are several while it is rotated, and none for {@link #ANONYMOUS}
 * @param names what it may draw under. {@code *} stands for every name
 */
public record Key(String name, Set<SecretDigest> secrets, Set<String> names, Limits limits) {
    /** The entry for callers who present no key. */
    public static final String ANONYMOUS = "anonymous";

    private static final String EVERY_NAME = "*";

    /** What one key may use of one replica. */
    public record Limits(int idsPerSecond, int connections, int waitingRequests, int memoryMiB) {
        static final Limits DEFAULT = new Limits(100_000, 1_024, 512, 8);
    }

    /** An entry that lets anyone draw anything. */
    public static Key openToAll() {
        return new Key(ANONYMOUS, Set.of(), Set.of(EVERY_NAME), Limits.DEFAULT);
    }

    boolean allows(String drawnName) {
        return names.contains(drawnName) || names.contains(EVERY_NAME);
    }
}

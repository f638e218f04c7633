package dev.firn.granter.store;

/**
 * A value as the store returned it.
 *
 * @param uid new each time an object is created, also from a backup
 * @param version new at each write
 */
public record Stored<T>(String uid, String version, T value) {}

package dev.firn.sidecar.keys;

import static java.util.Objects.requireNonNullElseGet;

import dev.firn.issuer.AllocatorRegistry;
import dev.firn.issuer.transport.Scheduler;
import dev.firn.model.Clock;
import dev.firn.model.protocol.Refusal;
import dev.firn.sidecar.access.Access;
import dev.firn.sidecar.net.ConnectionLimit;
import dev.firn.sidecar.net.HeapBudget;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The keys that are in force, and the connections of each. A connection that has shown no valid key is kept apart, briefly,
 * so that such connections cannot crowd out those that have.
 */
public final class KeyRegistry implements Access.Source {
    /** How long a connection may stay open with no valid key. */
    private static final long MAX_UNAUTHENTICATED_MS = 10_000;

    private static final long UNAUTHENTICATED_HEAP_BYTES = 4 << 20;

    private final AllocatorRegistry allocators;
    private final ConnectionLimit limit;
    private final Scheduler scheduler;
    private final Clock clock;
    private final HeapBudget unauthenticatedHeap;

    /** Grouped by the caller's address. */
    private final FairSet<KeyAccess> unauthenticated;

    /** Grouped by key. */
    private final FairSet<KeyAccess> authenticated;

    private Map<String, KeyUsage> byName = Map.of();
    private Map<SecretDigest, KeyUsage> bySecret = Map.of();
    private long invalidKeys;

    public KeyRegistry(AllocatorRegistry allocators, ConnectionLimit limit, Scheduler scheduler, Clock clock) {
        this.scheduler = scheduler;
        this.allocators = allocators;
        this.limit = limit;
        this.clock = clock;
        this.unauthenticatedHeap = limit.heap().part(UNAUTHENTICATED_HEAP_BYTES);
        // One place stays free, so that a newcomer is always admitted, and another connection makes room for it.
        int places = limit.max() - 1;
        this.unauthenticated = new FairSet<>(places / 5);
        this.authenticated = new FairSet<>(places - places / 5);
    }

    /** Puts these keys in force, also on open connections. */
    public void replace(List<Key> keys) {
        Map<String, KeyUsage> named = new LinkedHashMap<>();
        Map<SecretDigest, KeyUsage> proven = new HashMap<>();
        for (Key key : keys) {
            KeyUsage usage = requireNonNullElseGet(
                    byName.get(key.name()), () -> new KeyUsage(key, limit.heap(), scheduler, clock));
            usage.update(key);
            named.put(key.name(), usage);
            key.secrets().forEach(secret -> proven.put(secret, usage));
        }
        byName.values().stream()
                .filter(old -> !named.containsKey(old.key().name()))
                .forEach(removed -> removed.refuseHeld(KeyAccess.INVALID_KEY));
        byName = named;
        bySecret = proven;
        authenticated.members().forEach(KeyAccess::checkKeyAgain);
    }

    @Override
    public KeyAccess open(SocketAddress remote, Runnable hangUp) {
        KeyAccess connection = new KeyAccess(
                this, allocators, remote instanceof InetSocketAddress ip ? ip.getAddress() : remote, hangUp);
        holdUnauthenticated(connection);
        return connection;
    }

    /** Closes the connections that have gone too long with no valid key. Call it once a second. */
    public void upkeep() {
        long nowMs = clock.monotonicMs();
        unauthenticated.members().stream().filter(it -> it.isOverdue(nowMs)).forEach(this::evict);
    }

    /** Refuses the requests that wait behind others of their key, and have not yet reached their resource's queue. */
    public void refuseHeld(Refusal refusal) {
        usage().forEach(key -> key.refuseHeld(refusal));
    }

    public Collection<KeyUsage> usage() {
        return Collections.unmodifiableCollection(byName.values());
    }

    public int connectionsOf(KeyUsage key) {
        return authenticated.sizeOf(key);
    }

    /** How many requests were refused for a missing or wrong key. */
    public long invalidKeys() {
        return invalidKeys;
    }

    /** Finds the key with this secret, or the entry for anonymous callers. */
    @Nullable
    KeyUsage find(@Nullable SecretDigest secret) {
        return secret == null ? byName.get(Key.ANONYMOUS) : bySecret.get(secret);
    }

    void holdUnauthenticated(KeyAccess connection) {
        forget(connection);
        connection.setDeadline(clock.monotonicMs() + MAX_UNAUTHENTICATED_MS);
        unauthenticated.add(connection.address(), connection).ifPresent(this::evict);
    }

    void holdAuthenticated(Object group, KeyAccess connection) {
        forget(connection);
        authenticated.add(group, connection).ifPresent(this::evict);
    }

    void forget(KeyAccess connection) {
        unauthenticated.remove(connection);
        authenticated.remove(connection);
    }

    HeapBudget unauthenticatedHeap() {
        return unauthenticatedHeap;
    }

    void countInvalidKey() {
        invalidKeys++;
    }

    private void evict(KeyAccess connection) {
        limit.countRefusal();
        connection.hangUp();
    }
}

package dev.firn.client;

import static java.util.Objects.requireNonNullElseGet;

import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The client that {@link Firn#connect} returns. There is one for each process, so that calling {@code connect} for
 * every ID is cheap.
 */
final class SharedFirn implements Firn {
    private static final Lock CREATION_LOCK = new ReentrantLock();
    private static volatile @Nullable Firn instance;

    private final Firn client;

    private SharedFirn(Firn client) {
        this.client = client;
    }

    static Firn instance() {
        Firn known = instance;
        return known != null ? known : create();
    }

    private static Firn create() {
        CREATION_LOCK.lock();
        try {
            instance = requireNonNullElseGet(
                    instance, () -> new SharedFirn(Firn.builder().connect()));
            return instance;
        } finally {
            CREATION_LOCK.unlock();
        }
    }

    @Override
    public Ids ids(String name) {
        return client.ids(name);
    }

    @Override
    public Ids idsPerThread(String name) {
        return client.idsPerThread(name);
    }

    @Override
    public Ids rawIds(String name) {
        return client.rawIds(name);
    }

    @Override
    public Ids rawIdsPerThread(String name) {
        return client.rawIdsPerThread(name);
    }

    @Override
    public String encode(String name, long rawId) {
        return client.encode(name, rawId);
    }

    @Override
    public long decode(String name, String publicId) {
        return client.decode(name, publicId);
    }

    @Override
    public IdParts parts(String name, long rawId) {
        return client.parts(name, rawId);
    }

    @Override
    public SidecarStatus status() {
        return client.status();
    }

    @Override
    public void close() {
        // The shared client stays open, since other code in this process may be using it.
    }
}

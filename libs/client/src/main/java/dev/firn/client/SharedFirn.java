package dev.firn.client;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The client that {@link Firn#connect} returns. There is one for each process, so that calling {@code connect} for
 * every ID is cheap.
 */
final class SharedFirn implements Firn {
    private static final AtomicReference<@Nullable Firn> INSTANCE = new AtomicReference<>();

    private final Firn client;

    private SharedFirn(Firn client) {
        this.client = client;
    }

    static Firn instance() {
        if (INSTANCE.get() == null) {
            // A client holds no resources until it is used, so the one that loses a race needs no closing.
            INSTANCE.compareAndSet(null, new SharedFirn(Firn.builder().connect()));
        }
        return requireNonNull(INSTANCE.get());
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

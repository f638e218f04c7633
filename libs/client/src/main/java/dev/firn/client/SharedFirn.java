package dev.firn.client;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The client behind {@link Firn#connect}. It is shared so that calling that for every ID costs nothing. */
final class SharedFirn implements Firn {
    private static final AtomicReference<@Nullable Firn> INSTANCE = new AtomicReference<>();

    private final Firn client;

    private SharedFirn(Firn client) {
        this.client = client;
    }

    static Firn instance() {
        if (INSTANCE.get() == null) {
            // A client holds nothing until it is used, so the loser of a race is simply dropped.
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
        // Other code in this process may be using it.
    }
}

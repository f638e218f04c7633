package dev.firn.sidecar.access;

import dev.firn.issuer.AllocatorRegistry;
import dev.firn.issuer.allocator.DrawResult;
import dev.firn.issuer.queue.Caller;
import dev.firn.issuer.queue.RequestQueue;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.RefusedException;
import dev.firn.sidecar.net.HeapBudget;
import java.net.SocketAddress;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The issuer as one connection may use it. The methods that {@link AllocatorRegistry} and {@link RequestQueue} also have
 * mean the same, within the names and the limits of the connection's key.
 */
public interface Access {
    /** The length of the shortest secret that a key can have. */
    int MIN_SECRET_CHARS = 16;

    /** Gives each new connection its access. */
    @FunctionalInterface
    interface Source {
        /** {@code hangUp} must close the connection at once. Call {@link #close} when it has closed, for any reason. */
        Access open(SocketAddress remote, Runnable hangUp);
    }

    /** Whether callers present keys, as they do to a gateway. */
    boolean takesKeys();

    /** Acts from now on as the key with this secret, or as an anonymous caller. A failure shows in what follows. */
    void presentKey(@Nullable String secret);

    /** Throws {@link RefusedException} unless what was presented is, and still is, accepted. */
    void requireAccepted();

    boolean mayDraw(String name);

    @Nullable
    RequestQueue known(String name);

    void find(String name, Consumer<RequestQueue> onFound, Consumer<Refusal> onRefusal);

    DrawResult.@Nullable Run drawAtOnce(RequestQueue queue, int count, OptionalLong shard);

    void submit(RequestQueue queue, int count, Caller caller);

    void submitUpTo(RequestQueue queue, int maxCount, Caller caller);

    void submitForOneRun(RequestQueue queue, int maxCount, Caller caller);

    void awaitFirstGrant(RequestQueue queue, Caller caller);

    /** Counts IDs that come from no resource, such as UUIDs. Throws {@link RefusedException} over a limit. */
    void countGenerated(int count);

    /** The heap that this connection's large requests and replies are charged to. */
    HeapBudget heap();

    void close();
}

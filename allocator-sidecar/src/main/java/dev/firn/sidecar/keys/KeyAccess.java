package dev.firn.sidecar.keys;

import static java.util.Objects.requireNonNull;

import dev.firn.issuer.AllocatorRegistry;
import dev.firn.issuer.allocator.DrawResult;
import dev.firn.issuer.queue.Caller;
import dev.firn.issuer.queue.RequestQueue;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.RefusedException;
import dev.firn.sidecar.access.Access;
import dev.firn.sidecar.net.HeapBudget;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One connection's access to a gateway, by the key that it last presented. A name is checked against the key before
 * anything looks it up, so neither a refusal nor its timing shows whether the name exists.
 */
public final class KeyAccess implements Access {
    static final Refusal INVALID_KEY = Reason.InvalidKey.because(
            "The key is missing or wrong. Send it as Authorization: Bearer, by AUTH, or as Tinyid's token.");
    private static final Refusal NOT_ALLOWED = Reason.NameNotAllowed.because(
            "This key may not draw under that name. Check the name, or have it added to the key's names.");

    /** It replaces the issuer's own refusal, which lists other names. */
    private static final Refusal UNKNOWN_NAME = Reason.UnknownName.because(
            "This gateway has no such name. Check the name, or declare the resource and add it to the gateway's ids.");

    private static final Object REPLICAS = new Object();

    private final KeyRegistry keys;
    private final AllocatorRegistry allocators;
    private final Object address;
    private final Runnable hangUp;
    private @Nullable SecretDigest secret;

    /** The key that this connection counts against. It is null while none is accepted. */
    private @Nullable KeyUsage usage;

    private boolean isReplica;
    private boolean closed;
    private long deadlineMonotonicMs;

    KeyAccess(KeyRegistry keys, AllocatorRegistry allocators, Object address, Runnable hangUp) {
        this.keys = keys;
        this.allocators = allocators;
        this.address = address;
        this.hangUp = hangUp;
    }

    /** Keeps open a connection on which another replica has proved itself. It may still draw under no name. */
    public void keepOpenForReplica() {
        if (!isReplica && !closed) {
            isReplica = true;
            usage = null;
            keys.holdAuthenticated(REPLICAS, this);
        }
    }

    @Override
    public boolean takesKeys() {
        return true;
    }

    @Override
    public void presentKey(@Nullable String presented) {
        secret = presented == null ? null : SecretDigest.of(presented);
        checkKeyAgain();
    }

    @Override
    public void requireAccepted() {
        if (usage == null) {
            throw new RefusedException(notAccepted());
        }
    }

    @Override
    public boolean mayDraw(String name) {
        return usage != null && usage.key().allows(name);
    }

    @Override
    public @Nullable RequestQueue known(String name) {
        return mayDraw(name) ? allocators.known(name) : null;
    }

    @Override
    public void find(String name, Consumer<RequestQueue> onFound, Consumer<Refusal> onRefusal) {
        KeyUsage key = usage;
        RequestQueue known = known(name);
        if (known != null) {
            onFound.accept(known);
        } else if (key == null) {
            onRefusal.accept(notAccepted());
        } else if (!mayDraw(name)) {
            onRefusal.accept(key.counted(secret == null ? INVALID_KEY : NOT_ALLOWED));
        } else {
            key.beginLookup().map(key::counted).ifPresentOrElse(onRefusal, () -> lookUp(key, name, onFound, onRefusal));
        }
    }

    @Override
    public DrawResult.@Nullable Run drawAtOnce(RequestQueue queue, int count, OptionalLong shard) {
        KeyUsage key = usage;
        int affordable = key == null ? 0 : key.affordableIds(count);
        DrawResult.Run run = affordable == 0 ? null : queue.drawAtOnce(affordable, shard);
        if (key != null && run != null) {
            key.spend(run.count());
        }
        return run;
    }

    @Override
    public void submit(RequestQueue queue, int count, Caller caller) {
        admit(queue, count, caller, queue::submit);
    }

    @Override
    public void submitUpTo(RequestQueue queue, int maxCount, Caller caller) {
        admit(queue, affordablePart(maxCount), caller, queue::submitUpTo);
    }

    @Override
    public void submitForOneRun(RequestQueue queue, int maxCount, Caller caller) {
        admit(queue, affordablePart(maxCount), caller, queue::submitForOneRun);
    }

    @Override
    public void awaitFirstGrant(RequestQueue queue, Caller caller) {
        admit(queue, 0, caller, (none, counted) -> queue.awaitFirstGrant(counted));
    }

    @Override
    public void countGenerated(int count) {
        requireAccepted();
        KeyUsage key = requireNonNull(usage);
        key.beginRequest(count).ifPresent(refusal -> {
            throw new RefusedException(key.counted(refusal));
        });
        key.endRequest(count, count);
    }

    @Override
    public HeapBudget heap() {
        return usage == null ? keys.unauthenticatedHeap() : usage.heap();
    }

    @Override
    public void close() {
        closed = true;
        usage = null;
        keys.forget(this);
    }

    /** Counts the connection against the key that its secret now proves, if there is one and it has room. */
    void checkKeyAgain() {
        KeyUsage key = keys.find(secret);
        if (closed || isReplica || Objects.equals(key, usage)) {
            return;
        }
        if (key != null && keys.connectionsOf(key) < key.key().limits().connections()) {
            usage = key;
            keys.holdAuthenticated(key, this);
        } else if (usage != null) {
            usage = null;
            keys.holdUnauthenticated(this);
        }
    }

    Object address() {
        return address;
    }

    void setDeadline(long monotonicMs) {
        deadlineMonotonicMs = monotonicMs;
    }

    boolean isOverdue(long monotonicMs) {
        return monotonicMs >= deadlineMonotonicMs;
    }

    void hangUp() {
        close();
        hangUp.run();
    }

    private Refusal notAccepted() {
        KeyUsage full = keys.find(secret);
        if (full != null) {
            return full.counted(full.tooManyConnections());
        }
        keys.countInvalidKey();
        return INVALID_KEY;
    }

    private void lookUp(KeyUsage key, String name, Consumer<RequestQueue> onFound, Consumer<Refusal> onRefusal) {
        allocators.find(
                name,
                queue -> {
                    key.endLookup(true);
                    onFound.accept(queue);
                },
                refusal -> {
                    key.endLookup(false);
                    onRefusal.accept(key.counted(refusal.is(Reason.UnknownName) ? UNKNOWN_NAME : refusal));
                });
    }

    /** A caller that accepts fewer IDs gets what the key's rate allows now, and so runs up no debt. */
    private int affordablePart(int maxCount) {
        return usage == null ? maxCount : Math.max(1, usage.affordableIds(maxCount));
    }

    private void admit(RequestQueue queue, int count, Caller caller, BiConsumer<Integer, Caller> submit) {
        KeyUsage key = usage;
        if (key == null) {
            caller.refuse(notAccepted());
        } else {
            key.beginRequest(count)
                    .map(key::counted)
                    .ifPresentOrElse(caller::refuse, () -> key.queueFor(queue).add(count, caller, submit));
        }
    }
}

package dev.firn.core.issue;

import dev.firn.core.ResourceKey;
import dev.firn.core.encode.PublicForm;
import dev.firn.core.protocol.RangeGrant;
import dev.firn.core.protocol.Reason;
import dev.firn.core.protocol.Refusal;
import dev.firn.core.protocol.Reply;
import dev.firn.core.protocol.Request;
import dev.firn.core.protocol.WorkerGrant;
import java.io.UncheckedIOException;
import java.util.HexFormat;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One resource's IDs in one sidecar. It does no I/O but for its checkpoint, and never blocks: its owner sends what
 * {@link #poll} returns, and passes the outcome to {@link #accept}. Thread-safe.
 */
public final class Supply {
    public static final Refusal STOPPING =
            Reason.ShuttingDown.because("The sidecar is stopping. Retry once it is back.");

    private static final long FIRST_BACKOFF_MS = 100;
    private static final long MAX_BACKOFF_MS = 5_000;

    /** Callers wait through failures for this long, which covers the loss of one operator replica. */
    private static final long PATIENCE_MS = 2_000;

    /** A request on its way. */
    public record Exchange(Request.Grant request, long sentAtMonotonicMs) {}

    private final ResourceKey resource;
    private final Node node;
    private final CheckpointSlot slot;
    private final String token;

    private @Nullable Issuer issuer;
    private @Nullable Exchange inFlight;
    private @Nullable Refusal problem;
    private int failures;
    private long failingSinceMonotonicMs;
    private long retryAtMonotonicMs = Long.MIN_VALUE;
    private boolean closed;

    /**
     * Resumes from the slot's checkpoint, or begins a new acquisition.
     *
     * @throws java.io.UncheckedIOException if the slot cannot be read or written
     */
    public Supply(ResourceKey resource, Node node, CheckpointSlot slot) {
        this.resource = resource;
        this.node = node;
        this.slot = slot;
        Optional<Checkpoint> saved = slot.read()
                .flatMap(Checkpoint::decode)
                .filter(it -> it.resource().equals(resource) && it.bootId().equals(node.bootId()));
        this.token = saved.filter(it -> !it.closed()).map(Checkpoint::token).orElseGet(() -> newToken(node));
        this.issuer = saved.flatMap(Checkpoint::progress).map(this::issuerFor).orElse(null);
        // Before any request, so that a crash loop asks as one holder and burns no workerIds.
        save(saved.flatMap(Checkpoint::progress));
    }

    /** Up to {@code count} IDs, each above all earlier ones. */
    public synchronized Draw draw(int count) {
        if (count < 1) {
            throw new IllegalArgumentException("count is " + count + ", but must be positive");
        }
        if (closed) {
            return new Draw.Refused(STOPPING);
        }
        try {
            Optional<Draw> draw = issuer == null ? Optional.empty() : issuer.draw(count);
            return draw.isPresent() ? draw.get() : outOfStock();
        } catch (UncheckedIOException failure) {
            return new Draw.Refused(checkpointFailed(failure));
        }
    }

    /**
     * The request to send now, if any. Call it after drawing, and at least once a second.
     *
     * @param waiting how many IDs callers are waiting for
     */
    public synchronized Optional<Exchange> poll(long waiting) {
        if (closed || inFlight != null || (issuer != null && !issuer.wantsGrant()) || retryInMs() > 0) {
            return Optional.empty();
        }
        Request.Grant request = issuer == null
                ? new Request.Grant(resource, token, OptionalInt.empty(), waiting, 0)
                : issuer.request(token, waiting);
        inFlight = new Exchange(request, node.clock().monotonicMs());
        return Optional.of(inFlight);
    }

    /** How long {@link #poll} holds back after a failure. */
    public synchronized long retryInMs() {
        return problem == null
                ? 0
                : Math.max(0, retryAtMonotonicMs - node.clock().monotonicMs());
    }

    /** Every exchange must end here, with a refusal if no reply came. Late and repeated replies do no harm. */
    public synchronized void accept(Exchange exchange, Reply reply) {
        if (closed) {
            return;
        }
        Optional<Refusal> refusal = take(reply, exchange.sentAtMonotonicMs);
        if (exchange.equals(inFlight)) {
            inFlight = null;
            refusal.ifPresent(this::backOff);
        }
        if (refusal.isEmpty()) {
            problem = null;
            failures = 0;
        }
    }

    /** Stops issuing for good and closes the checkpoint. Only then is there a release to send. */
    public synchronized Optional<Request.Release> close() {
        closed = true;
        // With no grant seen, one may still have been written. None of it was used.
        Optional<Request.Release> release = issuer == null
                ? Optional.of(new Request.Release(resource, token, OptionalInt.empty(), 0))
                : issuer.close(token);
        try {
            save(Optional.ofNullable(issuer).map(Issuer::progress));
            return release;
        } catch (UncheckedIOException stillOpen) {
            return Optional.empty();
        }
    }

    public synchronized SupplyStatus status() {
        return new SupplyStatus(resource, Optional.ofNullable(issuer).map(Issuer::stock), Optional.ofNullable(problem));
    }

    /** Empty until the first grant, and then always the same. */
    public synchronized Optional<PublicForm> form() {
        return Optional.ofNullable(issuer).map(Issuer::form);
    }

    static Refusal redefined(ResourceKey resource) {
        return Reason.GrantRejected.because(
                resource + " now has another kind, layout or encoding than this pod has drawn from. Replace the pod.");
    }

    private Optional<Refusal> take(Reply reply, long sentAtMonotonicMs) {
        if (reply instanceof Refusal refusal) {
            return Optional.of(refusal);
        }
        Issuer.Progress unused;
        if (reply instanceof WorkerGrant grant && grant.token().equals(token)) {
            unused = SnowflakeIssuer.unused(grant);
        } else if (reply instanceof RangeGrant grant && grant.token().equals(token)) {
            unused = RangeIssuer.unused(grant);
        } else {
            return Optional.of(Reason.GrantRejected.because("The operator's reply was not for this holder."));
        }
        Issuer taker = issuer == null ? issuerFor(unused) : issuer;
        issuer = taker;
        Optional<Refusal> rejection = taker.accept(reply, sentAtMonotonicMs);
        try {
            save(Optional.of(taker.progress()));
            return rejection;
        } catch (UncheckedIOException failure) {
            return Optional.of(checkpointFailed(failure));
        }
    }

    private void backOff(Refusal refusal) {
        long nowMs = node.clock().monotonicMs();
        if (problem == null || problem.is(Reason.RateLimited)) {
            failingSinceMonotonicMs = nowMs;
        }
        // The speed limit is no failure: the operator is well, and says when to come back.
        failures = refusal.is(Reason.RateLimited) ? 0 : Math.min(failures + 1, 10);
        long backoffMs = Math.min(MAX_BACKOFF_MS, Math.max(refusal.retryAfterMs(), (FIRST_BACKOFF_MS << failures) / 2));
        retryAtMonotonicMs = nowMs + backoffMs / 2 + node.random().nextLong(backoffMs / 2 + 1);
        problem = refusal;
    }

    private Draw outOfStock() {
        if (problem == null) {
            return new Draw.Wait(FIRST_BACKOFF_MS, SupplyStatus.awaitingGrant(resource));
        }
        Refusal refusal = issuer instanceof SnowflakeIssuer
                ? Reason.GrantExpired.because("The lease on a workerId of %s ran out, and could not be extended: %s"
                        .formatted(resource, problem.detail()))
                : problem;
        boolean passing = problem.retryAfterMs() <= FIRST_BACKOFF_MS
                && node.clock().monotonicMs() - failingSinceMonotonicMs < PATIENCE_MS;
        return passing || problem.is(Reason.RateLimited)
                ? new Draw.Wait(Math.max(1, inFlight == null ? retryInMs() : FIRST_BACKOFF_MS), refusal)
                : new Draw.Refused(refusal);
    }

    private Issuer issuerFor(Issuer.Progress progress) {
        Consumer<Issuer.Progress> checkpoint = ahead -> save(Optional.of(ahead));
        return progress instanceof SnowflakeIssuer.Saved snowflakes
                ? new SnowflakeIssuer(resource, node, checkpoint, snowflakes)
                : new RangeIssuer(resource, node, checkpoint, (RangeIssuer.Saved) progress);
    }

    private void save(Optional<Issuer.Progress> progress) {
        slot.write(new Checkpoint(resource, node.bootId(), token, closed, progress).encode());
    }

    private static String newToken(Node node) {
        byte[] bytes = new byte[16];
        node.tokens().nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }

    private static Refusal checkpointFailed(UncheckedIOException failure) {
        return Reason.CheckpointFailed.because("The sidecar cannot write its checkpoint (%s). Make room on its volume."
                .formatted(failure.getMessage()));
    }
}

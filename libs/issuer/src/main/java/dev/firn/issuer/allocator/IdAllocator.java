package dev.firn.issuer.allocator;

import static java.util.Objects.requireNonNull;

import dev.firn.model.ResourceKey;
import dev.firn.model.encoding.PublicForm;
import dev.firn.model.protocol.LedgerNotice;
import dev.firn.model.protocol.RangeGrant;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.Request;
import dev.firn.model.protocol.WorkerGrant;
import java.io.UncheckedIOException;
import java.util.HexFormat;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Allocates one resource's IDs in one holder, and decides when to ask the operator for more. It never blocks, and does
 * no I/O but for its checkpoint: its owner sends what {@link #poll} returns, and passes the reply to {@link #accept}.
 * Thread-safe.
 */
public final class IdAllocator {
    public static final Refusal STOPPING = Reason.ShuttingDown.because("Firn is stopping in this pod. Retry.");

    private static final Refusal NOT_FOR_THIS_HOLDER =
            Reason.GrantRejected.because("The operator's reply was not for this holder.");

    /** A request on its way. */
    public record Exchange(Request.OfHolder request, long sentAtMonotonicMs) {}

    private final ResourceKey resource;
    private final IssuerEnvironment environment;
    private final CheckpointStore checkpointStore;
    private final String token;
    private final RetryBackoff backoff;

    private @Nullable IdIssuer issuer;
    private @Nullable Supplier<String> peerAddress;

    /** This is set while the pool is known to have {@code ordering: Global}, in a holder that may issue such a pool. */
    private @Nullable OrderingLeaseTracker ordering;

    private @Nullable Exchange inFlight;

    private String ledgerUid;
    private String receipt;
    private long floor;
    private long checkInAtMonotonicMs = Long.MIN_VALUE;

    private boolean closed;

    /**
     * Resumes from the stored checkpoint. With none that it can trust, it starts as a new holder, with a new token.
     *
     * @throws java.io.UncheckedIOException if the checkpoint cannot be read or written
     */
    public IdAllocator(ResourceKey resource, IssuerEnvironment environment, CheckpointStore checkpointStore) {
        this.resource = resource;
        this.environment = environment;
        this.checkpointStore = checkpointStore;
        this.backoff = new RetryBackoff(environment);
        Optional<Checkpoint> saved = checkpointStore
                .read()
                .flatMap(Checkpoint::decode)
                .filter(it -> it.resource().equals(resource) && it.bootId().equals(environment.bootId()));
        this.token = saved.filter(it -> !it.closed()).map(Checkpoint::token).orElseGet(() -> newToken(environment));
        this.issuer = saved.flatMap(Checkpoint::progress).map(this::issuerFor).orElse(null);
        this.ledgerUid = saved.map(Checkpoint::ledgerUid).orElse("");
        this.receipt = saved.map(Checkpoint::receipt).orElse("");
        // The token is saved before any request, so that a crash loop asks as one holder and uses up no workerIds.
        save(saved.flatMap(Checkpoint::progress));
    }

    /** Lets this holder take a pool's ordering lease. The supplier gives the address at which other replicas reach it. */
    public synchronized void allowGlobalOrder(Supplier<String> address) {
        peerAddress = address;
    }

    /** Issues up to {@code count} IDs, each above all earlier ones. */
    public synchronized DrawResult draw(int count) {
        if (count < 1) {
            throw new IllegalArgumentException("count is " + count + ", but must be positive");
        }
        if (closed) {
            return new DrawResult.Refused(STOPPING);
        }
        if (ordering != null && !ordering.isHeld()) {
            return ordering.holderElsewhere()
                    .<DrawResult>map(DrawResult.Forward::new)
                    .orElseGet(this::withoutIds);
        }
        try {
            Optional<DrawResult> draw = issuer == null ? Optional.empty() : issuer.draw(count);
            return draw.isPresent() ? draw.get() : withoutIds();
        } catch (UncheckedIOException failure) {
            return new DrawResult.Refused(checkpointFailed(failure));
        }
    }

    /**
     * Returns the request to send now, if any. Call it after drawing, and at least once a second.
     *
     * @param waiting how many IDs callers are waiting for
     */
    public synchronized Optional<Exchange> poll(long waiting) {
        if (closed || inFlight != null) {
            return Optional.empty();
        }
        boolean wantsGrant = issuer == null || issuer.wantsGrant();
        if (ordering != null) {
            return pollOrdered(ordering, wantsGrant, waiting);
        }
        if (issuer instanceof DatedIssuer dated && dated.wantsTime()) {
            checkInAtMonotonicMs = Long.MIN_VALUE;
        }
        if (!(wantsGrant || environment.clock().monotonicMs() >= checkInAtMonotonicMs) || retryInMs() > 0) {
            return Optional.empty();
        }
        Request.OfHolder request;
        if (issuer == null) {
            request = new Request.Grant(resource, token, OptionalInt.empty(), waiting, 0);
        } else if (wantsGrant) {
            request = issuer.request(token, waiting).with(receipt);
        } else {
            request = new Request.CheckIn(resource, token, receipt);
        }
        inFlight = new Exchange(request, environment.clock().monotonicMs());
        return Optional.of(inFlight);
    }

    private Optional<Exchange> pollOrdered(OrderingLeaseTracker lease, boolean wantsRange, long waiting) {
        if (retryInMs() > 0 || (lease.dueInMs() > 0 && !(wantsRange && lease.isHeld()))) {
            return Optional.empty();
        }
        Request.Grant grant = issuer == null
                ? new Request.Grant(resource, token, OptionalInt.empty(), waiting, 0)
                : issuer.request(token, waiting).with(receipt);
        // The time is read first, so that a pause can only shorten the lease.
        long sentAtMonotonicMs = environment.clock().monotonicMs();
        inFlight = new Exchange(
                lease.request(grant, wantsRange, requireNonNull(peerAddress).get()), sentAtMonotonicMs);
        return Optional.of(inFlight);
    }

    /** How long until the ordering lease must be renewed or asked about. It is empty for any other resource, and while a request is on its way. */
    public synchronized OptionalLong orderingDueInMs() {
        return ordering == null || closed || inFlight != null
                ? OptionalLong.empty()
                : OptionalLong.of(Math.max(retryInMs(), ordering.dueInMs()));
    }

    public synchronized boolean isGloballyOrdered() {
        return ordering != null;
    }

    /** Whether this holder has had the ordering lease, and the operator gave this credential to those that forward to it. */
    public synchronized boolean isPeerCredential(String presented) {
        return ordering != null && ordering.isCredential(presented);
    }

    /** Records that the holder of the ordering lease did not serve a forwarded request. */
    public synchronized void doubtOrderingLeaseHolder() {
        if (ordering != null) {
            ordering.doubtHolder();
        }
    }

    /** How long {@link #poll} holds back after a failure. */
    public synchronized long retryInMs() {
        return backoff.retryInMs();
    }

    /**
     * Takes the reply. Every exchange must end here, with a refusal if no reply came. Late and repeated replies do no
     * harm.
     */
    public synchronized void accept(Exchange exchange, Reply reply) {
        if (closed) {
            return;
        }
        Optional<Refusal> refusal = take(exchange, reply);
        if (exchange.equals(inFlight)) {
            inFlight = null;
            refusal.ifPresent(backoff::failed);
        }
        if (refusal.isEmpty()) {
            backoff.succeeded();
            // A generator's extensions come sooner than this by default, so it then needs no check-in at all.
            checkInAtMonotonicMs = exchange.sentAtMonotonicMs + Request.CheckIn.PERIOD_MS;
        }
    }

    /** Drops the IDs up to this one, or the ticks before this time. */
    public synchronized void dropThrough(long next) {
        floor = Math.max(floor, next);
        if (issuer != null && next > 0) {
            issuer.dropThrough(next);
        }
    }

    /** The highest floor that it has been told of. Whoever keeps IDs that it drew earlier must drop those up to here. */
    public synchronized long floor() {
        return floor;
    }

    /** Stops issuing for good and closes the checkpoint. Only then is there a release to send. */
    public synchronized Optional<Request.OfHolder> close() {
        closed = true;
        // A holder that saw no grant releases too, since the operator may have written one. None of it was used.
        Optional<Request.Release> ofWorkerId = issuer == null
                ? Optional.of(new Request.Release(resource, token, OptionalInt.empty(), 0))
                : issuer.close(token);
        Optional<Request.OfHolder> release = ordering != null
                ? Optional.of(new Request.OrderedRelease(resource, token))
                : ofWorkerId.map(Request.OfHolder.class::cast);
        try {
            save(Optional.ofNullable(issuer).map(IdIssuer::progress));
            return release;
        } catch (UncheckedIOException stillOpen) {
            return Optional.empty();
        }
    }

    public synchronized AllocatorStatus status() {
        return new AllocatorStatus(
                resource,
                Optional.ofNullable(issuer).map(IdIssuer::holdings),
                Optional.ofNullable(ordering).map(OrderingLeaseTracker::role),
                backoff.problem().or(() -> issuer instanceof DatedIssuer dated ? dated.spent() : Optional.empty()));
    }

    /** For a dated pool, every ID up to this one is of a period that has ended. It is 0 for any other resource. */
    public synchronized long lastExpiredId() {
        return issuer instanceof DatedIssuer dated ? dated.lastExpiredId() : 0;
    }

    /** For a dated pool, how much longer this ID has the right date. It is empty for any other resource. */
    public synchronized OptionalLong validForMs(long id) {
        return issuer instanceof DatedIssuer dated ? OptionalLong.of(dated.validForMs(id)) : OptionalLong.empty();
    }

    /** The public form of the IDs. It is empty until the first grant, and never changes after that. */
    public synchronized Optional<PublicForm> form() {
        return Optional.ofNullable(issuer).map(IdIssuer::form);
    }

    static Refusal redefined(ResourceKey resource) {
        return Reason.GrantRejected.because(
                resource
                        + " now has another kind, layout or encoding than this pod has drawn from, which could repeat its IDs. Change the resource back.");
    }

    private Optional<Refusal> take(Exchange exchange, Reply reply) {
        // Only the answer to the latest request may change what this holder believes of the ordering.
        boolean isLatest = exchange.equals(inFlight);
        if (reply instanceof Reply.Dated dated) {
            return takeDated(exchange, dated);
        }
        if (issuer instanceof DatedIssuer
                && !(reply instanceof Refusal refusal && !refusal.is(Reason.GatewayRequired))) {
            return Optional.of(redefined(resource));
        }
        if (reply instanceof Reply.Ordered ordered) {
            return isLatest ? takeOrdered(exchange, ordered) : Optional.of(NOT_FOR_THIS_HOLDER);
        }
        if (isLatest && reply instanceof Refusal refusal && refusal.is(Reason.GatewayRequired)) {
            return beginGlobalOrder(refusal);
        }
        if (isLatest && reply instanceof RangeGrant) {
            ordering = null;
        }
        return takeOutcome(exchange, reply);
    }

    /** Drops the ranges from before the pool had {@code ordering: Global}. A holder that may issue such a pool asks for its lease next. */
    private Optional<Refusal> beginGlobalOrder(Refusal refusal) {
        if (issuer instanceof SnowflakeIssuer) {
            return Optional.of(redefined(resource));
        }
        if (issuer != null) {
            dropThrough(issuer.highWaterMark());
        }
        if (peerAddress == null) {
            return Optional.of(refusal);
        }
        ordering = new OrderingLeaseTracker(environment.clock());
        return Optional.empty();
    }

    private Optional<Refusal> takeDated(Exchange exchange, Reply.Dated reply) {
        if (!reply.token().equals(token)) {
            return Optional.of(NOT_FOR_THIS_HOLDER);
        }
        if (issuer == null) {
            issuer = issuerFor(DatedIssuer.unused(reply));
        }
        if (!(issuer instanceof DatedIssuer dated
                && dated.period().equals(reply.period())
                && dated.form().equals(reply.form()))) {
            return Optional.of(redefined(resource));
        }
        dated.observe(reply, exchange.sentAtMonotonicMs);
        // A spent period is no failure to retry, and must not hold back the requests for the next one.
        return takeOutcome(exchange, reply.outcome()).filter(refusal -> !refusal.is(Reason.PeriodSpent));
    }

    private Optional<Refusal> takeOrdered(Exchange exchange, Reply.Ordered ordered) {
        if (ordering == null || !ordered.token().equals(token)) {
            return Optional.of(NOT_FOR_THIS_HOLDER);
        }
        if (issuer == null) {
            issuer = issuerFor(RangeIssuer.unused(ordered.form()));
        } else if (!issuer.form().equals(ordered.form())) {
            return Optional.of(redefined(resource));
        }
        dropThrough(ordered.lease().floor());
        ordering.accept(ordered.lease(), exchange.sentAtMonotonicMs);
        return takeOutcome(exchange, ordered.outcome());
    }

    private Optional<Refusal> takeOutcome(Exchange exchange, Reply reply) {
        if (reply instanceof Refusal refusal) {
            // After a rollback, an older operator refuses check-ins but still grants, so that is no failure.
            return exchange.request instanceof Request.CheckIn && refusal.is(Reason.BadRequest)
                    ? Optional.empty()
                    : Optional.of(refusal);
        }
        Optional<Refusal> rejection;
        if (reply instanceof WorkerGrant grant && grant.token().equals(token)) {
            rejection = takeGrant(exchange, grant, SnowflakeIssuer.unused(grant), grant.ledgerUid(), grant.notice());
        } else if (reply instanceof RangeGrant grant && grant.token().equals(token)) {
            rejection = takeGrant(exchange, grant, RangeIssuer.unused(grant.form()), grant.ledgerUid(), grant.notice());
        } else if (reply instanceof Reply.CheckedIn checkedIn) {
            applyNotice(exchange, checkedIn.notice());
            rejection = Optional.empty();
        } else {
            return Optional.of(NOT_FOR_THIS_HOLDER);
        }
        try {
            save(Optional.ofNullable(issuer).map(IdIssuer::progress));
            return rejection;
        } catch (UncheckedIOException failure) {
            return Optional.of(checkpointFailed(failure));
        }
    }

    private Optional<Refusal> takeGrant(
            Exchange exchange, Reply grant, IdIssuer.Progress unused, String grantLedgerUid, LedgerNotice notice) {
        IdIssuer taker = issuer == null ? issuerFor(unused) : issuer;
        issuer = taker;
        // A grant from a different ledger is safe in two cases. Either the operator checked that ledger against this
        // holder's receipt, or the ledger's floor is above all that this holder has had.
        boolean vouched =
                !exchange.request.receipt().isEmpty() && !notice.receipt().isEmpty();
        if (!ledgerUid.isEmpty()
                && !ledgerUid.equals(grantLedgerUid)
                && !vouched
                && notice.floor() < taker.highWaterMark()) {
            return Optional.of(Reason.GrantRejected.because(
                    "%s has a new ledger that does not show what was issued, so its grants could repeat IDs. Do not replace this pod: raise spec.start, or spec.above, past every ID in use or still held by a pod."
                            .formatted(resource)));
        }
        Optional<Refusal> rejection = taker.accept(grant, exchange.sentAtMonotonicMs);
        if (rejection.isEmpty()) {
            ledgerUid = grantLedgerUid;
            applyNotice(exchange, notice);
        }
        return rejection;
    }

    /**
     * Drops the IDs below the notice's floor, and keeps its receipt. A receipt replaces only the one that was sent for
     * it, so none is lost before the operator has seen it.
     */
    private void applyNotice(Exchange exchange, LedgerNotice notice) {
        dropThrough(notice.floor());
        if (!notice.receipt().isEmpty() && exchange.request.receipt().equals(receipt)) {
            receipt = notice.receipt();
        }
    }

    private DrawResult withoutIds() {
        Refusal problem = backoff.problem().orElse(null);
        if (problem == null) {
            return new DrawResult.Wait(
                    RetryBackoff.FIRST_MS,
                    ordering == null || ordering.isHeld()
                            ? AllocatorStatus.awaitingGrant(resource)
                            : AllocatorStatus.awaitingOrderingLease(resource));
        }
        Refusal refusal = issuer instanceof SnowflakeIssuer
                ? Reason.GrantExpired.because("The lease on a workerId of %s ran out, and could not be extended: %s"
                        .formatted(resource, problem.detail()))
                : problem;
        return backoff.isWorthWaiting()
                ? new DrawResult.Wait(Math.max(1, inFlight == null ? retryInMs() : RetryBackoff.FIRST_MS), refusal)
                : new DrawResult.Refused(refusal);
    }

    private IdIssuer issuerFor(IdIssuer.Progress progress) {
        Consumer<IdIssuer.Progress> checkpoint = ahead -> save(Optional.of(ahead));
        if (progress instanceof DatedIssuer.Saved dated) {
            return new DatedIssuer(resource, environment, checkpoint, dated);
        }
        return progress instanceof SnowflakeIssuer.Saved snowflakes
                ? new SnowflakeIssuer(resource, environment, checkpoint, snowflakes)
                : new RangeIssuer(resource, environment, checkpoint, (RangeIssuer.Saved) progress);
    }

    /** Under global order no range is saved, since a later process would not know that it needs the lease to issue from one. */
    private void save(Optional<IdIssuer.Progress> latest) {
        Optional<IdIssuer.Progress> progress = latest.map(
                it -> ordering != null && it instanceof RangeIssuer.Saved ranges ? ranges.withoutRanges() : it);
        checkpointStore.write(
                new Checkpoint(resource, environment.bootId(), token, closed, progress, ledgerUid, receipt).encode());
    }

    private static String newToken(IssuerEnvironment environment) {
        byte[] bytes = new byte[16];
        environment.tokens().nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }

    private static Refusal checkpointFailed(UncheckedIOException failure) {
        return Reason.CheckpointFailed.because(
                "Firn cannot write its checkpoint (%s). Make room on its volume.".formatted(failure.getMessage()));
    }
}

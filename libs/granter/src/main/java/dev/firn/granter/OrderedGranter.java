package dev.firn.granter;

import dev.firn.granter.ledger.LedgerManager;
import dev.firn.granter.store.Holder;
import dev.firn.granter.store.OrderingLease;
import dev.firn.granter.store.RangeAllocation;
import dev.firn.model.Bindings;
import dev.firn.model.ResourceKey;
import dev.firn.model.encoding.PublicForm;
import dev.firn.model.protocol.LedgerNotice;
import dev.firn.model.protocol.OrderingLeaseNotice;
import dev.firn.model.protocol.Peer;
import dev.firn.model.protocol.RangeGrant;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.Request;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.random.RandomGenerator;

/** Serves a batch of requests to a pool with {@code ordering: Global}. One write of the ledger covers the lease and every range. */
final class OrderedGranter {
    private final LedgerManager ledgers;
    private final ReceiptSigner receipts;
    private final RandomGenerator random;

    OrderedGranter(LedgerManager ledgers, ReceiptSigner receipts, RandomGenerator random) {
        this.ledgers = ledgers;
        this.receipts = receipts;
        this.random = random;
    }

    void serve(ResourceKey resource, LedgerManager.OpenLedger open, PublicForm form, List<PendingRequest> requests) {
        OrderingRules before = OrderingRules.of(open.stored());
        OrderingRules rules = before;
        RangeAllocation ranges = ((RangeAllocation) open.ledger().allocation()).accrue(open.nowMs());
        Map<PendingRequest, Reply> outcomes = new HashMap<>();
        for (PendingRequest pending : requests) {
            if (pending.request() instanceof Request.OrderedRelease) {
                rules = rules.release(pending.holder(), newRenewalId());
            } else if (!(pending.request() instanceof Request.OrderedGrant request)) {
                pending.answer(gatewayRequired(resource));
            } else if (rules.mayHold(pending.holder(), request)) {
                RangePlan plan = RangePlan.of(
                        open.stored().uid(),
                        ranges,
                        Long.MAX_VALUE,
                        form,
                        request.wantsRange() ? List.of(request.grant()) : List.of());
                plan.replies().forEach(outcome -> outcomes.put(pending, outcome));
                rules = rules.hold(
                        pending.holder(),
                        request.address(),
                        ranges.counter(),
                        plan.after().counter(),
                        newRenewalId());
                ranges = plan.after();
            }
        }
        LedgerNotice notice = receipts.notice(
                resource,
                rules.equals(before)
                        ? open
                        : ledgers.reserve(
                                resource, open, ranges, open.ledger().notes().withOrderingLease(rules.lease())));
        for (PendingRequest pending : requests) {
            Reply outcome = outcomes.getOrDefault(pending, new Reply.CheckedIn(notice));
            pending.answer(
                    pending.request() instanceof Request.OrderedRelease
                            ? new Reply.Released()
                            : new Reply.Ordered(
                                    pending.holder().token(),
                                    describe(resource, rules, pending.holder()),
                                    form,
                                    outcome instanceof RangeGrant grant ? grant.with(notice) : outcome));
        }
    }

    private OrderingLeaseNotice describe(ResourceKey resource, OrderingRules rules, Holder asker) {
        Optional<Peer> peer = rules.lease()
                .flatMap(lease -> lease.holder()
                        .map(holder -> new Peer(lease.address(), receipts.peerCredential(resource, holder))));
        return new OrderingLeaseNotice(
                rules.renewalId(),
                rules.isHeldBy(asker),
                peer,
                rules.lease().map(OrderingLease::floor).orElse(0L));
    }

    /** It is random, since a count could come round again after a restore. */
    private String newRenewalId() {
        return HexFormat.of().toHexDigits(random.nextLong());
    }

    private static Refusal gatewayRequired(ResourceKey resource) {
        return Reason.GatewayRequired.because(
                "%s has spec.ordering: Global, so only a gateway issues its IDs. Draw from it through the chart firn-gateway, and take it out of this pod's %s annotation."
                        .formatted(resource, Bindings.ANNOTATION));
    }
}

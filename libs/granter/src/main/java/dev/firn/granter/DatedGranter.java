package dev.firn.granter;

import dev.firn.granter.ledger.LedgerManager;
import dev.firn.granter.store.DatedLedger;
import dev.firn.model.ResourceKey;
import dev.firn.model.encoding.PublicForm;
import dev.firn.model.protocol.LedgerNotice;
import dev.firn.model.protocol.RangeGrant;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.Request;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Serves a batch of requests to a dated pool with one write of its ledger. Each request names the period that it wants. */
final class DatedGranter {
    private record Outcome(long key, Reply reply) {}

    private final LedgerManager ledgers;
    private final ReceiptSigner receipts;

    DatedGranter(LedgerManager ledgers, ReceiptSigner receipts) {
        this.ledgers = ledgers;
        this.receipts = receipts;
    }

    void serve(ResourceKey resource, LedgerManager.OpenLedger open, PublicForm form, List<PendingRequest> requests) {
        long nowMs = open.nowMs();
        DatedLedger before = DatedLedger.of(
                        open.ledger().withAllocation(open.ledger().allocation().accrue(nowMs)))
                .orElseThrow();
        DatedLedger after = before;
        Map<PendingRequest, Outcome> outcomes = new HashMap<>();
        for (Map.Entry<Long, List<PendingRequest>> ofPeriod :
                byPeriod(before, nowMs, requests).entrySet()) {
            long key = ofPeriod.getKey();
            List<PendingRequest> asking = ofPeriod.getValue();
            if (!before.period().isKey(key) || key > before.newestOpenKey(nowMs)) {
                asking.forEach(pending -> outcomes.put(pending, new Outcome(key, notOpen(resource, key))));
                continue;
            }
            RangePlan plan = RangePlan.of(
                    open.stored().uid(),
                    after.ranges(key, nowMs),
                    Long.MAX_VALUE,
                    form,
                    asking.stream().map(PendingRequest::grant).toList());
            for (int i = 0; i < asking.size(); i++) {
                Reply reply = plan.replies().get(i);
                boolean isSpent = reply instanceof Refusal refusal && refusal.is(Reason.PoolSpent);
                outcomes.put(
                        asking.get(i),
                        new Outcome(key, isSpent ? Refusal.periodSpent(resource, before.period(), key) : reply));
            }
            after = after.advanceTo(plan.after().counter());
        }
        LedgerNotice notice = receipts.notice(
                resource,
                after.equals(before)
                        ? open
                        : ledgers.reserve(
                                resource,
                                open,
                                after.ledger().allocation(),
                                after.ledger().notes()));
        for (PendingRequest pending : requests) {
            Outcome outcome = outcomes.getOrDefault(pending, new Outcome(0, new Reply.CheckedIn(notice)));
            pending.answer(new Reply.Dated(
                    pending.holder().token(),
                    before.period(),
                    nowMs,
                    before.oldestOpenKey(nowMs),
                    outcome.key,
                    form,
                    outcome.reply instanceof RangeGrant grant ? grant.with(notice) : outcome.reply));
        }
    }

    /** Groups the requests for ranges, earliest period first. One for a period that has closed gets the oldest that is open. */
    private static Map<Long, List<PendingRequest>> byPeriod(
            DatedLedger dated, long nowMs, List<PendingRequest> requests) {
        Map<Long, List<PendingRequest>> byKey = new TreeMap<>();
        for (PendingRequest pending : requests) {
            if (pending.request() instanceof Request.Grant || pending.request() instanceof Request.OrderedGrant) {
                long asked = pending.grant().periodKey();
                long key = asked == 0 ? dated.period().keyAt(nowMs) : Math.max(asked, dated.oldestOpenKey(nowMs));
                byKey.computeIfAbsent(key, first -> new ArrayList<>()).add(pending);
            }
        }
        return byKey;
    }

    private static Refusal notOpen(ResourceKey resource, long key) {
        return Reason.PeriodNotOpen.because(
                "%s grants no IDs of the period %d yet. Check the control plane's clock.".formatted(resource, key));
    }
}

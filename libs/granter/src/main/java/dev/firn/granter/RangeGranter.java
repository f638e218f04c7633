package dev.firn.granter;

import dev.firn.granter.ledger.LedgerManager;
import dev.firn.granter.store.ConflictException;
import dev.firn.granter.store.RangeAllocation;
import dev.firn.granter.store.SqlRows;
import dev.firn.model.ResourceKey;
import dev.firn.model.encoding.PublicForm;
import dev.firn.model.protocol.LedgerNotice;
import dev.firn.model.protocol.Range;
import dev.firn.model.protocol.RangeGrant;
import dev.firn.model.protocol.Reply;
import dev.firn.model.settings.PoolSettings;
import dev.firn.model.settings.SqlRow;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Serves a batch of requests to a pool with one write of its ledger. */
final class RangeGranter {
    private final LedgerManager ledgers;
    private final SqlRows rows;
    private final ReceiptSigner receipts;
    private final Executor executor;

    RangeGranter(LedgerManager ledgers, SqlRows rows, ReceiptSigner receipts, Executor executor) {
        this.receipts = receipts;
        this.ledgers = ledgers;
        this.rows = rows;
        this.executor = executor;
    }

    /** Runs one round. The result is complete on return, unless the pool must first reserve in a database. */
    CompletableFuture<Void> serve(
            ResourceKey resource, LedgerManager.OpenLedger open, PublicForm form, List<PendingRequest> requests) {
        RangeAllocation ranges = accrued(open);
        RangePlan plan = plan(open, ranges, Long.MAX_VALUE, form, requests);
        long size = plan.after().counter() - ranges.counter();
        Optional<SqlRow> row = ranges.settings().sql();
        if (row.isEmpty() || size == 0) {
            commit(resource, open, plan, requests);
            return CompletableFuture.completedFuture(null);
        }
        // With this slack, the block holds enough of this cluster's IDs wherever it begins.
        long slack = ranges.settings().common().cluster().count() - 1L;
        return rows.reserve(resource, row.get(), ranges.counter(), size + slack)
                .thenAcceptAsync(block -> serveFrom(block, resource, ranges.settings(), form, requests), executor);
    }

    /**
     * Grants from a block of a shared row. The ledger records the block too, so that a restore of the database alone
     * repeats nothing.
     */
    private void serveFrom(
            Range block, ResourceKey resource, PoolSettings settings, PublicForm form, List<PendingRequest> requests) {
        LedgerManager.OpenLedger open = ledgers.open(resource, List.of());
        if (!open.ledger().allocation().settings().equals(settings)
                || block.first() <= accrued(open).counter()) {
            throw new ConflictException("ledger " + resource.ledgerName());
        }
        commit(
                resource,
                open,
                plan(open, accrued(open).skipTo(block.first() - 1), block.last(), form, requests),
                requests);
    }

    private void commit(
            ResourceKey resource, LedgerManager.OpenLedger open, RangePlan plan, List<PendingRequest> requests) {
        boolean reserves = plan.after().counter() > open.ledger().allocation().highWaterMark();
        LedgerNotice notice =
                receipts.notice(resource, reserves ? ledgers.reserve(resource, open, plan.after()) : open);
        for (int i = 0; i < requests.size(); i++) {
            Reply reply = plan.replies().get(i);
            requests.get(i).answer(reply instanceof RangeGrant grant ? grant.with(notice) : reply);
        }
    }

    private static RangePlan plan(
            LedgerManager.OpenLedger open,
            RangeAllocation from,
            long lastOffered,
            PublicForm form,
            List<PendingRequest> requests) {
        return RangePlan.of(
                open.stored().uid(),
                from,
                lastOffered,
                form,
                requests.stream().map(PendingRequest::grant).toList());
    }

    private static RangeAllocation accrued(LedgerManager.OpenLedger open) {
        return ((RangeAllocation) open.ledger().allocation()).accrue(open.nowMs());
    }
}

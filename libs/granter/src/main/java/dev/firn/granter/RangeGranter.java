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
import dev.firn.model.protocol.Request;
import dev.firn.model.settings.PoolSettings;
import dev.firn.model.settings.SqlRow;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Serves a pool's claims with one write of its ledger. */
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

    /** One round. It is over on return, unless it waits for a database. */
    CompletableFuture<Void> serve(
            ResourceKey resource, LedgerManager.Open open, PublicForm form, List<PendingRequest> claims) {
        RangeAllocation ranges = accrued(open);
        RangePlan plan = plan(open, ranges, Long.MAX_VALUE, form, claims);
        long size = plan.after().counter() - ranges.counter();
        Optional<SqlRow> row = ranges.settings().sql();
        if (row.isEmpty() || size == 0) {
            commit(resource, open, plan, claims);
            return CompletableFuture.completedFuture(null);
        }
        // Wherever the block begins, it then holds as many of this cluster's IDs.
        long slack = ranges.settings().common().cluster().count() - 1L;
        return rows.reserve(resource, row.get(), ranges.counter(), size + slack)
                .thenAcceptAsync(block -> serveFrom(block, resource, ranges.settings(), form, claims), executor);
    }

    /** A block passes through the ledger, so that a restore of the table alone repeats nothing. */
    private void serveFrom(
            Range block, ResourceKey resource, PoolSettings settings, PublicForm form, List<PendingRequest> claims) {
        LedgerManager.Open open = ledgers.open(resource, List.of());
        if (!open.ledger().allocation().settings().equals(settings)
                || block.first() <= accrued(open).counter()) {
            throw new ConflictException("ledger " + resource.ledgerName());
        }
        commit(resource, open, plan(open, accrued(open).skipTo(block.first() - 1), block.last(), form, claims), claims);
    }

    private void commit(ResourceKey resource, LedgerManager.Open open, RangePlan plan, List<PendingRequest> claims) {
        boolean reserves = plan.after().counter() > open.ledger().allocation().highWaterMark();
        LedgerNotice notice =
                receipts.notice(resource, reserves ? ledgers.reserve(resource, open, plan.after()) : open);
        for (int i = 0; i < claims.size(); i++) {
            Reply reply = plan.replies().get(i);
            claims.get(i).answer(reply instanceof RangeGrant grant ? grant.with(notice) : reply);
        }
    }

    private static RangePlan plan(
            LedgerManager.Open open,
            RangeAllocation from,
            long lastOffered,
            PublicForm form,
            List<PendingRequest> claims) {
        return RangePlan.of(
                open.stored().uid(),
                from,
                lastOffered,
                form,
                claims.stream().map(claim -> (Request.Grant) claim.request()).toList());
    }

    private static RangeAllocation accrued(LedgerManager.Open open) {
        return ((RangeAllocation) open.ledger().allocation()).accrue(open.nowMs());
    }
}

package dev.firn.granter;

import dev.firn.granter.store.Holder;
import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.OrderingLease;
import dev.firn.granter.store.Stored;
import dev.firn.model.protocol.Request;
import java.util.Optional;

/**
 * Decides who holds the ordering lease of a pool with {@code ordering: Global}. It reads no clock: a replica that wants the lease
 * times the last renewal itself, and names it once it has expired.
 *
 * @param lease what the ledger says, or will say once the requests before this one are written
 * @param unknownRenewalId stands for the last renewal while the ledger has granted but shows no lease
 */
record OrderingRules(Optional<OrderingLease> lease, boolean hasGranted, String unknownRenewalId) {
    static OrderingRules of(Stored<Ledger> stored) {
        Ledger ledger = stored.value();
        // A recovery changes the gap and a moved name changes the counter, so a replica waits anew after each.
        String unknownRenewalId = stored.uid() + "@" + ledger.gap().untilMs() + "@" + ledger.reached();
        return new OrderingRules(ledger.notes().orderingLease(), ledger.frozen(), unknownRenewalId);
    }

    String renewalId() {
        return lease.map(OrderingLease::renewalId).orElse(unknownRenewalId);
    }

    boolean isHeldBy(Holder holder) {
        return lease.filter(it -> it.isHeldBy(holder)).isPresent();
    }

    /** Whether no other holder can still be issuing. */
    boolean mayHold(Holder holder, Request.OrderedGrant request) {
        boolean isFree = lease.map(it -> it.holder().isEmpty()).orElse(!hasGranted);
        boolean hasNoPeers = request.address().isEmpty();
        return isHeldBy(holder)
                || isFree
                || hasNoPeers
                || request.expiredRenewalId().equals(renewalId());
    }

    /**
     * Gives the lease to this holder. Its earlier ranges stay valid only if the lease and the counter have been its alone since.
     *
     * @param counterBefore the counter before this request's range, if it has one
     */
    OrderingRules hold(Holder holder, String address, long counterBefore, long counterAfter, String renewalId) {
        long floor = lease.filter(it -> it.isHeldBy(holder) && it.counter() == counterBefore)
                .map(OrderingLease::floor)
                .orElse(counterBefore);
        return with(new OrderingLease(renewalId, Optional.of(holder), address, floor, counterAfter));
    }

    /** Frees the lease. A release by anyone else changes nothing. */
    OrderingRules release(Holder holder, String renewalId) {
        return isHeldBy(holder) ? with(new OrderingLease(renewalId, Optional.empty(), "", 0, 0)) : this;
    }

    private OrderingRules with(OrderingLease next) {
        return new OrderingRules(Optional.of(next), hasGranted, unknownRenewalId);
    }
}

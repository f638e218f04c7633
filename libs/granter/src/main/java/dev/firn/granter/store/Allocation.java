package dev.firn.granter.store;

import dev.firn.model.settings.Settings;

/** The part of a ledger that depends on the resource's kind. */
public sealed interface Allocation permits WorkerAllocation, RangeAllocation {
    Settings settings();

    /** A pool's counter or a generator's horizon. It covers every grant, and only rises once the ledger is frozen. */
    long highWaterMark();

    /** A pool's counter or a generator's fence. Every later grant begins beyond it. */
    long lowWaterMark();

    /** Returns the allocation with the credit that it has earned by this time. It reserves nothing. */
    default Allocation accrue(long nowMs) {
        return this;
    }
}

package dev.firn.granter.store;

import dev.firn.model.settings.Settings;

/** The part of a ledger that depends on the resource's kind. */
public sealed interface Allocation permits WorkerAllocation, RangeAllocation {
    Settings settings();

    /** The counter or the horizon: it covers every grant, and only rises once the ledger is frozen. */
    long highWaterMark();

    /** The counter or the fence: every later grant begins beyond it. */
    long lowWaterMark();

    /** As it stands at this time, with nothing more reserved. */
    default Allocation accrue(long nowMs) {
        return this;
    }
}

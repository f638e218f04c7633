package dev.firn.granter.ledger;

/** The time by which ledgers and Leases are written. */
@FunctionalInterface
public interface ControlPlaneClock {
    /** Returns Unix time, or throws {@link dev.firn.model.protocol.RefusedException} if the clock cannot be trusted. */
    long nowMs();
}

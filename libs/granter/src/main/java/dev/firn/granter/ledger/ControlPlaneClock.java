package dev.firn.granter.ledger;

/** The time by which ledgers and Leases are written. */
@FunctionalInterface
public interface ControlPlaneClock {
    /** Unix time. Throws {@link RefusedException} if it cannot be trusted, so that nothing is written by it. */
    long nowMs();
}

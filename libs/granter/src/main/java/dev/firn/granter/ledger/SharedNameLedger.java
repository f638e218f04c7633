package dev.firn.granter.ledger;

import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.Stored;
import dev.firn.model.ResourceKey;

/**
 * Another resource's ledger that has served one of this resource's names.
 *
 * @param declared whether that resource exists; read before its ledger
 */
public record SharedNameLedger(ResourceKey resource, boolean declared, Stored<Ledger> ledger) {}

package dev.firn.test;

import dev.firn.granter.store.Store;
import dev.firn.granter.store.StoreContract;

class InMemoryStoreTest extends StoreContract {
    private final InMemoryStore store = new InMemoryStore();

    @Override
    protected Store store() {
        return store;
    }

    @Override
    protected void deleteLedger() {
        store.ledgers.remove(resource);
    }

    @Override
    protected void deleteLease(int workerId) {
        store.leasesOf(resource).remove(workerId);
    }
}

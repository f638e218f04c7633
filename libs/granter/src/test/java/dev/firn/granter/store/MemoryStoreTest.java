package dev.firn.granter.store;

class MemoryStoreTest extends StoreContract {
    private final MemoryStore store = new MemoryStore();

    @Override
    protected Store store() {
        return store;
    }

    @Override
    protected void deleteLedger() {
        store.deleteLedger(resource);
    }

    @Override
    protected void deleteLease(int workerId) {
        store.deleteLease(resource, workerId);
    }
}

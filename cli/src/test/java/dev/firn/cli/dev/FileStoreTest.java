package dev.firn.cli.dev;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.granter.store.LedgerNotes;
import dev.firn.granter.store.Store;
import dev.firn.granter.store.StoreContract;
import dev.firn.granter.store.StoreException;
import dev.firn.granter.store.Stored;
import dev.firn.model.ResourceKey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileStoreTest extends StoreContract {
    @TempDir
    private Path dir;

    private FileStore store;

    @BeforeEach
    void open() {
        store = FileStore.open(dir);
    }

    @AfterEach
    void close() throws IOException {
        store.close();
    }

    @Override
    protected Store store() {
        return store;
    }

    /** A resource's ledger and Leases share a file, so they go together. */
    @Override
    protected void deleteLedger() {
        assertThat(file().toFile().delete()).isTrue();
    }

    @Override
    protected void deleteLease(int workerId) {
        deleteLedger();
    }

    @Test
    void opensFormatOneWhole() throws IOException {
        Files.copy(Path.of("src/test/resources/format-1/shop.orders.json"), dir.resolve("ledgers/shop.orders.json"));
        Files.copy(Path.of("src/test/resources/format-1/shop.tickets.json"), dir.resolve("ledgers/shop.tickets.json"));
        ResourceKey orders = new ResourceKey("shop", "orders");

        assertThat(store.ledger(orders))
                .contains(new Stored<>("ledger-uid", "3", generatorLedger().withNotes(LedgerNotes.NONE)));
        assertThat(store.leases(orders))
                .singleElement()
                .satisfies(lease -> assertThat(lease.value())
                        .isEqualTo(held(
                                lease, Instant.parse("2027-03-04T05:16:00Z").toEpochMilli())));
        assertThat(store.ledger(new ResourceKey("shop", "tickets")))
                .contains(new Stored<>("uid", "9", poolLedger((1L << 53) + 1)));
    }

    @Test
    void neverTakesADamagedFileForAnEmptyOne() throws IOException {
        store.createLedger(resource, poolLedger(5));
        String whole = Files.readString(file());
        for (String damaged :
                List.of("", "{}", "null", whole.substring(0, whole.length() / 2), whole.replace("\"5\"", "\"x\""))) {
            Files.writeString(file(), damaged);
            assertThatThrownBy(() -> store.ledger(resource))
                    .isInstanceOf(StoreException.class)
                    .hasMessageContainingAll(file().toString(), "damaged");
        }
    }

    @Test
    void refusesALaterFormat() throws IOException {
        store.createLedger(resource, poolLedger(5));
        Files.writeString(file(), Files.readString(file()).replace("\"format\":1", "\"format\":2"));
        assertThatThrownBy(() -> store.ledger(resource)).hasMessageContaining("is in format 2");
    }

    private Path file() {
        return dir.resolve("ledgers").resolve(resource.ledgerName() + ".json");
    }
}

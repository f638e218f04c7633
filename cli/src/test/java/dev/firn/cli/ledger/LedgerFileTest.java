package dev.firn.cli.ledger;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.firn.crds.IdLedger;
import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.Stored;
import dev.firn.granter.store.WorkerAllocation;
import dev.firn.model.ResourceKey;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Reads an export that release 0.1.0 wrote. The fixture must never be renewed. */
class LedgerFileTest {
    private static final Path EXPORT = Path.of("src/test/resources/format-1/export.json");
    private static final ResourceKey ORDERS = new ResourceKey("shop", "orders");
    private static final ResourceKey TICKETS = new ResourceKey("shop", "tickets");

    private final Map<ResourceKey, Stored<Ledger>> ledgers = LedgerFile.read(EXPORT);

    @Test
    void formatOneShowsWhatWasReserved() {
        assertThat(ledgers).containsOnlyKeys(ORDERS, TICKETS);
        Stored<Ledger> tickets = requireNonNull(ledgers.get(TICKETS));
        assertThat(tickets.uid()).isEqualTo("d81f8264-3c49-4dc6-8e76-5d8ae0bd994b");
        assertThat(tickets.value().allocation().highWaterMark()).isEqualTo(1_000);
        assertThat(requireNonNull(ledgers.get(ORDERS)).value().allocation())
                .isInstanceOfSatisfying(WorkerAllocation.class, it -> {
                    assertThat(Instant.ofEpochMilli(it.horizonMs())).isEqualTo("2027-01-01T23:55:05.201Z");
                    assertThat(it.usedWorkerIds()).containsExactly(0);
                });
    }

    @Test
    void formatOneLosesNoFieldWhenItIsExportedAgain() throws IOException {
        String again = LedgerFile.write(ledgers.entrySet().stream()
                .map(it -> IdLedger.of(it.getKey(), it.getValue()))
                .toList());
        ObjectMapper json = new ObjectMapper();
        assertKept("", json.readTree(EXPORT.toFile()), json.readTree(again));
    }

    /** A later release may add fields. */
    private static void assertKept(String pointer, JsonNode before, JsonNode after) {
        JsonNode node = before.at(pointer);
        if (node.isEmpty()) {
            assertThat(after.at(pointer).toString()).as(pointer).isEqualTo(node.toString());
        } else if (node.isArray()) {
            for (int i = 0; i < node.size(); i++) {
                assertKept(pointer + "/" + i, before, after);
            }
        } else {
            node.fieldNames().forEachRemaining(name -> assertKept(pointer + "/" + name, before, after));
        }
    }
}

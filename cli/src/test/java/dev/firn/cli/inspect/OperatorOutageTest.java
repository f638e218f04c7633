package dev.firn.cli.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.firn.crds.IdLedger;
import dev.firn.granter.ledger.HeartbeatPolicy;
import dev.firn.granter.store.Ledger;
import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class OperatorOutageTest {
    private Ledger ledger;
    private long staleAtMs;

    @BeforeEach
    void read() throws IOException {
        ObjectMapper json = new ObjectMapper();
        ledger = json.treeToValue(
                        json.readTree(new File("src/test/resources/format-1/shop.tickets.json"))
                                .get("ledger"),
                        IdLedger.class)
                .stored()
                .value();
        staleAtMs = ledger.heartbeatMs() + HeartbeatPolicy.STALE_AFTER_MS + 1;
    }

    @Test
    void aStaleHeartbeatShowsAnOperatorThatDoesNotWrite() {
        assertThat(OperatorOutage.ofHeartbeats(List.of(ledger), staleAtMs - 1)).isEmpty();
        assertThat(OperatorOutage.ofHeartbeats(List.of(ledger), staleAtMs)).hasValueSatisfying(outage -> {
            assertThat(outage.reason()).isEqualTo("OperatorNotWriting");
            assertThat(outage.message()).contains("No operator is serving", "2027-03-04T05:06:07.089Z");
        });
    }

    @Test
    void oneFreshHeartbeatShowsThatItDoes() {
        assertThat(OperatorOutage.ofHeartbeats(List.of(ledger, ledger.withHeartbeatAtLeast(staleAtMs)), staleAtMs))
                .isEmpty();
    }

    @Test
    void heldAndUndeclaredLedgersShowNothing() {
        List<Ledger> idle = List.of(
                ledger.withRecoveryCause(Ledger.RecoveryCause.Replaced),
                ledger.withDeclaration(false, Optional.empty()));
        assertThat(OperatorOutage.ofHeartbeats(idle, staleAtMs)).isEmpty();
    }
}

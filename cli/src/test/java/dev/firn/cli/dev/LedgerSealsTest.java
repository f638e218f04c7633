package dev.firn.cli.dev;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.firn.granter.store.Stored;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LedgerSealsTest {
    @TempDir
    private Path dir;

    private final List<String> references = new ArrayList<>();

    @Test
    void onlyTheLatestSealIsIntact() throws IOException {
        seals().seal(version(1), references::add);
        seals().seal(version(2), references::add);
        assertThat(seals().isIntact(references.get(0))).isFalse();
        assertThat(seals().isIntact(references.get(1))).isTrue();
    }

    @Test
    void aCrashDuringAWriteLeavesBothLedgersValidUntilTheNextWrite() throws IOException {
        seals().seal(version(1), references::add);
        crashWhileWriting(version(2));
        assertThat(seals().isIntact(references.get(0))).isTrue();
        assertThat(seals().isIntact(references.get(1))).isTrue();

        seals().seal(version(3), references::add);
        assertThat(seals().isIntact(references.get(0))).isFalse();
        assertThat(seals().isIntact(references.get(1))).isFalse();
    }

    @Test
    void aCrashDuringTheFirstWriteCastsNoDoubtOnAMissingOrUnsealedLedger() throws IOException {
        crashWhileWriting(version(5));
        assertThat(seals().hasSealedALedger()).isFalse();
        assertThat(seals().areAllBefore(version(5))).isTrue();
    }

    @Test
    void anUnsealedLedgerMustBeALaterVersionOfTheSealedOne() throws IOException {
        seals().seal(version(5), references::add);
        assertThat(seals().areAllBefore(version(6))).isTrue();
        assertThat(seals().areAllBefore(version(5))).isFalse();
        assertThat(seals().areAllBefore(new Stored<>("other", "6", ""))).isFalse();
    }

    private void crashWhileWriting(Stored<?> ledger) {
        assertThatIOException()
                .isThrownBy(() -> seals().seal(ledger, reference -> {
                    references.add(reference);
                    throw new IOException("crash");
                }));
    }

    private LedgerSeals seals() {
        return new LedgerSeals(dir.resolve("seals/shop.tickets"));
    }

    private static Stored<String> version(int version) {
        return new Stored<>("uid", Integer.toString(version), "");
    }
}

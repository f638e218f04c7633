package dev.firn.cli.ledger;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.firn.cli.common.UserException;
import dev.firn.crds.IdLedger;
import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.Stored;
import dev.firn.model.ResourceKey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The file that {@code firn ledger export} writes. It is not a Kubernetes list, so that kubectl cannot apply it over
 * live ledgers. Every later release must read this form.
 */
record LedgerFile(int format, List<IdLedger> ledgers) {
    private static final int FORMAT = 1;
    private static final long MAX_BYTES = 256L << 20;

    /** Returns the export as JSON. Ledgers that have granted nothing are left out. */
    static String write(Collection<IdLedger> ledgers) {
        List<IdLedger> used = ledgers.stream()
                .filter(it -> it.getSpec().frozen())
                .map(it -> IdLedger.of(it.key(), it.stored()))
                .toList();
        try {
            return new ObjectMapper()
                    .writer()
                    .with(JsonWriteFeature.ESCAPE_NON_ASCII)
                    .withDefaultPrettyPrinter()
                    .writeValueAsString(new LedgerFile(FORMAT, used));
        } catch (JsonProcessingException plainRecords) {
            throw new IllegalStateException(plainRecords);
        }
    }

    static Map<ResourceKey, Stored<Ledger>> read(Path file) {
        try {
            if (Files.size(file) > MAX_BYTES) {
                throw new IOException("it has over " + MAX_BYTES + " bytes");
            }
            LedgerFile contents = new ObjectMapper().readValue(file.toFile(), LedgerFile.class);
            if (contents.format != FORMAT) {
                throw new IOException("it is in format " + contents.format + ", and this firn reads " + FORMAT);
            }
            Map<ResourceKey, Stored<Ledger>> ledgers = new LinkedHashMap<>();
            for (IdLedger ledger : contents.ledgers) {
                if (ledgers.put(ledger.key(), ledger.stored()) != null) {
                    throw new IOException("it has " + ledger.key() + " twice");
                }
            }
            return ledgers;
        } catch (IOException | RuntimeException unusable) {
            throw new UserException("%s cannot be used (%s): give the whole output of firn ledger export"
                    .formatted(file, unusable.getMessage()));
        }
    }
}

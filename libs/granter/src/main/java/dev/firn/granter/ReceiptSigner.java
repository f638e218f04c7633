package dev.firn.granter;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.granter.ledger.LedgerManager;
import dev.firn.granter.store.Mark;
import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.LedgerNotice;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.Optional;
import java.util.function.Supplier;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * Signs the marks that holders keep. A holder outlives a restore, so its mark can show one. The signature means that a
 * pod can only repeat what the operator once said of that resource, and cannot make up a counter.
 *
 * @param key the same on every replica, and kept outside the ledgers
 */
public record ReceiptSigner(Supplier<byte[]> key) {
    private static final String ALGORITHM = "HmacSHA256";

    LedgerNotice notice(ResourceKey resource, LedgerManager.Open open) {
        String mark = open.mark().format();
        return new LedgerNotice(open.ledger().floor(), mark + " " + signature(resource, mark));
    }

    /** Empty unless the operator signed it for this resource. */
    Optional<Mark> verify(ResourceKey resource, String receipt) {
        int space = receipt.lastIndexOf(' ');
        if (space < 0) {
            return Optional.empty();
        }
        String mark = receipt.substring(0, space);
        boolean signed = MessageDigest.isEqual(
                signature(resource, mark).getBytes(UTF_8),
                receipt.substring(space + 1).getBytes(UTF_8));
        return signed ? Mark.parse(mark) : Optional.empty();
    }

    private String signature(ResourceKey resource, String mark) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(key.get(), ALGORITHM));
            return Base64.getEncoder()
                    .encodeToString(mac.doFinal(("firn-receipt-1 " + resource + " " + mark).getBytes(UTF_8)));
        } catch (GeneralSecurityException everyJdkHasIt) {
            throw new IllegalStateException(everyJdkHasIt);
        }
    }
}

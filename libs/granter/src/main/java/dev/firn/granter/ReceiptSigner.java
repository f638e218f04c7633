package dev.firn.granter;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.granter.ledger.LedgerManager;
import dev.firn.granter.store.Holder;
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
 * Signs and verifies receipts. A receipt is a {@link Mark} of the ledger that a holder keeps and sends back. A pod
 * outlives an etcd restore, so its receipt can show that the ledger went back. The signature keeps a pod from making up
 * a counter.
 *
 * @param key the same on every replica, and kept outside the ledgers
 */
public record ReceiptSigner(Supplier<byte[]> key) {
    private static final String ALGORITHM = "HmacSHA256";

    LedgerNotice notice(ResourceKey resource, LedgerManager.OpenLedger open) {
        String mark = open.mark().format();
        return new LedgerNotice(open.ledger().floor(), mark + " " + signature(resource, mark));
    }

    /** What other replicas show to the holder of this pool's ordering lease. No receipt can be made from it, since a mark has a ledger. */
    String peerCredential(ResourceKey resource, Holder holder) {
        return signature(resource, "peer=" + holder.token());
    }

    /** Returns the receipt's mark, or empty unless the operator signed it for this resource. */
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

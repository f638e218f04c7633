package dev.firn.model.protocol;

/**
 * What every grant and check-in tells a holder about the ledger.
 *
 * @param floor the holder must drop its IDs up to this one, or its ticks before this time
 * @param receipt a signed summary of the ledger, which the holder sends back with its next request. It lets the
 *     operator notice that the ledger has gone back. It is empty if there is none
 */
public record LedgerNotice(long floor, String receipt) {
    public static final LedgerNotice NONE = new LedgerNotice(0, "");
    public static final int MAX_RECEIPT_CHARS = 512;

    /** Within this time every holder that can reach the operator has a new floor, and its Java clients have too. */
    public static final long IN_EFFECT_WITHIN_MS = Request.CheckIn.HEARD_WITHIN_MS + 15_000;

    public LedgerNotice {
        if (receipt.length() > MAX_RECEIPT_CHARS) {
            throw new IllegalArgumentException("receipt must have at most " + MAX_RECEIPT_CHARS + " characters");
        }
    }
}

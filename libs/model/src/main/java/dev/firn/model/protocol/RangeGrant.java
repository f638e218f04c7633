package dev.firn.model.protocol;

import dev.firn.model.encoding.PublicForm;

/**
 * Grants a range of a pool's IDs, which belong to this holder for good.
 *
 * @param token of the holder that asked
 * @param bufferDurationMs for how long the holder's ranges should last at its present rate
 * @param randomGaps the most IDs to skip between two that are issued
 */
public record RangeGrant(
        String ledgerUid,
        String token,
        Range range,
        long bufferDurationMs,
        int randomGaps,
        PublicForm form,
        LedgerNotice notice)
        implements Reply {
    public RangeGrant(
            String ledgerUid, String token, Range range, long bufferDurationMs, int randomGaps, PublicForm form) {
        this(ledgerUid, token, range, bufferDurationMs, randomGaps, form, LedgerNotice.NONE);
    }

    public RangeGrant with(LedgerNotice next) {
        return new RangeGrant(ledgerUid, token, range, bufferDurationMs, randomGaps, form, next);
    }
}

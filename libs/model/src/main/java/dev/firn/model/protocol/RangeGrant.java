package dev.firn.model.protocol;

import dev.firn.model.encoding.PublicForm;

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

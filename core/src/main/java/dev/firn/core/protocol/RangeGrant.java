package dev.firn.core.protocol;

import dev.firn.core.encode.PublicForm;

public record RangeGrant(
        String ledgerUid, String token, Range range, long bufferDurationMs, int randomGaps, PublicForm form)
        implements Reply {}

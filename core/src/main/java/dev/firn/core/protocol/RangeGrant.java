package dev.firn.core.protocol;

public record RangeGrant(String ledgerUid, String token, Range range, long bufferDurationMs) implements Reply {}

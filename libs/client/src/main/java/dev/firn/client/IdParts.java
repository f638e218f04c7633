package dev.firn.client;

import java.time.Instant;

/**
 * The fields of a generator's ID.
 *
 * @param time the start of its tick
 */
public record IdParts(Instant time, int workerId, int sequence) {}

package dev.firn.client;

import java.time.Instant;

/**
 * The fields of a generator's ID.
 *
 * @param time the start of the tick in which the ID was issued
 */
public record IdParts(Instant time, int workerId, int sequence) {}

package dev.firn.issuer.allocator;

import dev.firn.model.Clock;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;

/**
 * What a sidecar knows of the machine it runs on.
 *
 * @param bootId differs after a reboot, when unsynced files and monotonic readings mean nothing
 * @param random for sequence starts and jitter
 * @param tokens for holder tokens, which must not repeat
 * @param health answers at once, from memory
 */
public record IssuerEnvironment(
        String bootId, Clock clock, RandomGenerator random, RandomGenerator tokens, Supplier<ClockHealth> health) {}

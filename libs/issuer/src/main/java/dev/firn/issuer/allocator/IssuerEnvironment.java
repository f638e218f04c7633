package dev.firn.issuer.allocator;

import dev.firn.model.Clock;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;

/**
 * What the issuer needs from the machine that it runs on.
 *
 * @param bootId a value that differs after a reboot, when unsynced files and monotonic readings mean nothing
 * @param random picks sequence starts, gaps and jitter
 * @param tokens makes holder tokens, which must not repeat
 * @param health gives the clock's health at once, from memory
 */
public record IssuerEnvironment(
        String bootId, Clock clock, RandomGenerator random, RandomGenerator tokens, Supplier<ClockHealth> health) {}

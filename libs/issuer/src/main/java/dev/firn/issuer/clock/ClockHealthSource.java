package dev.firn.issuer.clock;

import dev.firn.issuer.allocator.ClockHealth;
import java.util.concurrent.CompletableFuture;

/** Somewhere to learn the clock's health. */
@FunctionalInterface
public interface ClockHealthSource {
    /** Must not block. It ends within a few seconds, on any thread, and a failure's message says what is wrong. */
    CompletableFuture<ClockHealth> read();
}

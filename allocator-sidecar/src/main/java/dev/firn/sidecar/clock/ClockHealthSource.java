package dev.firn.sidecar.clock;

import dev.firn.issuer.allocator.ClockHealth;
import io.vertx.core.Future;

/** Somewhere to learn the clock's health. */
public interface ClockHealthSource {
    /** Called on the event loop. It ends within a few seconds, and a failure's message says what is wrong. */
    Future<ClockHealth> read();
}

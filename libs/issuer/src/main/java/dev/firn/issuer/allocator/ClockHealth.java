package dev.firn.issuer.allocator;

import java.util.OptionalDouble;

/**
 * What the node's time daemon says of its clock.
 *
 * @param detail the source of this report or, unless synchronized, the cause
 */
public record ClockHealth(State state, OptionalDouble errorBoundMs, String detail) {
    public enum State {
        Synchronized,
        Unsynchronized,
        Unknown
    }

    public static ClockHealth unknown(String detail) {
        return new ClockHealth(State.Unknown, OptionalDouble.empty(), detail);
    }
}

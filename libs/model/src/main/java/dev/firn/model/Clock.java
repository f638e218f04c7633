package dev.firn.model;

/** A machine's two clocks. Neither is trusted for uniqueness. */
public interface Clock {
    Clock SYSTEM = new Clock() {
        @Override
        public long wallMs() {
            return System.currentTimeMillis();
        }

        @Override
        public long monotonicNs() {
            return System.nanoTime();
        }
    };

    /** Unix time, which may step either way. */
    long wallMs();

    /**
     * A time that never steps, but may stand still while the machine is suspended. It is comparable within one boot.
     */
    long monotonicNs();

    default long monotonicMs() {
        return Math.floorDiv(monotonicNs(), 1_000_000);
    }
}

package dev.firn.simulation;

import dev.firn.model.Clock;

/** A node: its two clocks, and whether its process gets to run. */
final class Machine implements Clock {
    private static final long NS_PER_MS = 1_000_000;

    private final World world;

    private long monotonicAtMarkNs;
    private long markMs;
    private long driftPpm;
    private long wallOffsetMs;
    private long pausedUntilMs;
    private long totalPausedMs;

    Machine(World world, long wallMs) {
        this.world = world;
        this.markMs = world.elapsedMs();
        this.monotonicAtMarkNs = world.random().eitherSign(world.random().nextLong(1L << 50));
        setWall(wallMs);
    }

    @Override
    public long wallMs() {
        return monotonicMs() + wallOffsetMs;
    }

    @Override
    public long monotonicNs() {
        return monotonicAtMarkNs + Math.max(0, world.elapsedMs() - markMs) * (NS_PER_MS + driftPpm);
    }

    void setWall(long wallMs) {
        wallOffsetMs = wallMs - monotonicMs();
    }

    void step(long byMs) {
        wallOffsetMs += byMs;
    }

    void drift(long ppm) {
        mark(world.elapsedMs());
        driftPpm = ppm;
    }

    void pause(long durationMs) {
        long addedMs = Math.max(0, durationMs - pausedForMs());
        pausedUntilMs = world.elapsedMs() + pausedForMs() + addedMs;
        totalPausedMs += addedMs;
    }

    /** Monotonic time stands still. The wall clock does too, unless a hardware clock sets it on waking. */
    void suspend(long durationMs, boolean hasHardwareClock) {
        pause(durationMs);
        mark(world.elapsedMs() + durationMs);
        step(hasHardwareClock ? durationMs : 0);
    }

    /** Counts true time, but not while the machine is paused. */
    long runningMs() {
        return world.elapsedMs() + pausedForMs() - totalPausedMs;
    }

    long pausedForMs() {
        return Math.max(0, pausedUntilMs - world.elapsedMs());
    }

    /** Runs the action now, or once the machine runs again. */
    void whenRunning(Runnable action) {
        if (pausedForMs() == 0) {
            action.run();
        } else {
            world.scheduler().after(pausedForMs(), () -> whenRunning(action));
        }
    }

    private void mark(long atMs) {
        monotonicAtMarkNs = monotonicNs();
        markMs = Math.max(markMs, atMs);
    }
}

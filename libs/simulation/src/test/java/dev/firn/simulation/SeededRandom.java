package dev.firn.simulation;

import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/** A run's only source of chance. It maps bits to ranges itself, so that a seed means the same on every JDK. */
final class SeededRandom implements RandomGenerator {
    private final long seed;
    private final SplittableRandom bits;

    SeededRandom(long seed) {
        this.seed = seed;
        bits = new SplittableRandom(seed);
    }

    /** A separate stream for one kind of choice. Drawing from it changes no other choice, so most pinned seeds outlast a new feature. */
    SeededRandom streamFor(String choice) {
        return new SeededRandom(31 * seed + choice.hashCode());
    }

    @Override
    public long nextLong() {
        return bits.nextLong();
    }

    @Override
    public long nextLong(long bound) {
        return Math.floorMod(nextLong(), bound);
    }

    @Override
    public int nextInt(int bound) {
        return (int) nextLong(bound);
    }

    @Override
    public void nextBytes(byte[] bytes) {
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) nextLong();
        }
    }

    boolean oneIn(long odds) {
        return nextLong(odds) == 0;
    }

    /** Both ends included. */
    long between(long min, long max) {
        return min + nextLong(max - min + 1);
    }

    /** From 1 to {@code max}, with small values about as likely as large ones. */
    long anyScaleUpTo(long max) {
        return between(1, Math.max(1, max >> nextInt(10)));
    }

    long eitherSign(long value) {
        return oneIn(2) ? value : -value;
    }

    long oneOf(long... values) {
        return values[nextInt(values.length)];
    }

    <T> T pick(List<T> values) {
        return values.get(nextInt(values.size()));
    }
}

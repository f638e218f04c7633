package dev.firn.issuer.allocator;

import dev.firn.model.Clock;
import java.util.UUID;
import java.util.random.RandomGenerator;

/**
 * UUIDv7s and ULIDs: a time in milliseconds, then random bits. They rest on chance alone, so they need no grant. Within
 * a millisecond, or while the clock is behind, the random part counts up, so that each kind rises. Not thread-safe.
 */
public final class UuidGenerator {
    private static final String BASE32 = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
    private static final int ULID_CHARS = 26;
    private static final long VERSION_7 = 0x7000;
    private static final long VARIANT = 0x8000_0000_0000_0000L;

    private final Clock clock;
    private final RandomGenerator random;
    private final Counter uuid = new Counter(12, 62);
    private final Counter ulid = new Counter(16, 64);

    /** The random source must be a cryptographic one. */
    public UuidGenerator(Clock clock, RandomGenerator random) {
        this.clock = clock;
        this.random = random;
    }

    /** Makes a UUIDv7 by RFC 9562's second method, with a random step, so that one does not give away the next. */
    public String nextUuid() {
        uuid.advance(1 + Integer.toUnsignedLong(random.nextInt()));
        return new UUID((uuid.timeMs << 16) | VERSION_7 | uuid.high, VARIANT | uuid.low).toString();
    }

    public String nextUlid() {
        ulid.advance(1);
        long high = (ulid.timeMs << 16) | ulid.high;
        long low = ulid.low;
        char[] text = new char[ULID_CHARS];
        for (int i = ULID_CHARS - 1; i >= 0; i--) {
            text[i] = BASE32.charAt((int) (low & 31));
            low = (low >>> 5) | (high << 59);
            high >>>= 5;
        }
        return new String(text);
    }

    private final class Counter {
        private final long highMask;
        private final long lowMask;
        private long timeMs = -1;
        private long high;
        private long low;

        Counter(int highBits, int lowBits) {
            this.highMask = -1L >>> (Long.SIZE - highBits);
            this.lowMask = -1L >>> (Long.SIZE - lowBits);
        }

        void advance(long step) {
            long nowMs = Math.max(0, clock.wallMs());
            long sum = (low + step) & lowMask;
            boolean carries = Long.compareUnsigned(sum, low) < 0;
            if (nowMs > timeMs || (carries && high == highMask)) {
                timeMs = Math.max(nowMs, timeMs + 1);
                high = random.nextLong() & highMask;
                low = random.nextLong() & lowMask;
            } else {
                high += carries ? 1 : 0;
                low = sum;
            }
        }
    }
}

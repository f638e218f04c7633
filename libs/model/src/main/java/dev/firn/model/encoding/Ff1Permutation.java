package dev.firn.model.encoding;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import javax.crypto.Cipher;
import javax.crypto.spec.SecretKeySpec;

/**
 * Scrambles IDs by FF1, the format-preserving cipher of NIST SP 800-38G, in radix 2 with no tweak, over the fewest bits
 * that hold the range. A result outside the range is enciphered again until it is inside, so distinct IDs stay
 * distinct. Its methods are synchronized, since they share one cipher and its buffers.
 */
final class Ff1Permutation {
    private static final int ROUNDS = 10;
    private static final int BLOCK_BYTES = 16;

    private final long min;
    private final long highestOffset;
    private final int leftBits;
    private final int rightBits;
    private final int halfBytes;
    private final Cipher aes;

    /** The CBC-MAC's state after FF1's block P, which is the same in every round. */
    private final byte[] afterHeader = new byte[BLOCK_BYTES];

    private final byte[] input = new byte[BLOCK_BYTES];
    private final ByteBuffer output = ByteBuffer.allocate(BLOCK_BYTES);

    Ff1Permutation(ScrambleKey key) {
        this.min = key.min();
        this.highestOffset = key.max() - key.min();
        int bits = Math.max(2, Long.SIZE - Long.numberOfLeadingZeros(highestOffset));
        this.leftBits = bits / 2;
        this.rightBits = bits - leftBits;
        this.halfBytes = (rightBits + 7) / 8;
        try {
            this.aes = Cipher.getInstance("AES/ECB/NoPadding");
            aes.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(HexFormat.of().parseHex(key.aesHex()), "AES"));
        } catch (GeneralSecurityException everyJdkHasIt) {
            throw new IllegalStateException(everyJdkHasIt);
        }
        encipher(new byte[] {1, 2, 1, 0, 0, 2, ROUNDS, (byte) leftBits, 0, 0, 0, (byte) bits, 0, 0, 0, 0}, afterHeader);
    }

    boolean covers(long number) {
        return number >= min && number - min <= highestOffset;
    }

    synchronized long forward(long number) {
        long offset = offset(number);
        do {
            long left = offset >>> rightBits;
            long right = offset & mask(1);
            for (int round = 0; round < ROUNDS; round++) {
                long sum = (left + roundValue(round, right)) & mask(round);
                left = right;
                right = sum;
            }
            offset = (left << rightBits) | right;
        } while (offset > highestOffset);
        return min + offset;
    }

    synchronized long backward(long number) {
        long offset = offset(number);
        do {
            long left = offset >>> rightBits;
            long right = offset & mask(1);
            for (int round = ROUNDS - 1; round >= 0; round--) {
                long difference = (right - roundValue(round, left)) & mask(round);
                right = left;
                left = difference;
            }
            offset = (left << rightBits) | right;
        } while (offset > highestOffset);
        return min + offset;
    }

    /** The number's place in the range. One from outside is refused, since enciphering it might never lead inside. */
    private long offset(long number) {
        if (!covers(number)) {
            throw new IllegalArgumentException(number + " is outside the scrambled range");
        }
        return number - min;
    }

    /** The mask of the half that this round changes. Even rounds change a half as wide as the left one. */
    private long mask(int round) {
        return (1L << (round % 2 == 0 ? leftBits : rightBits)) - 1;
    }

    /**
     * Returns the low 32 bits of the value that FF1 calls y. For halves this narrow, y is the first 8 bytes of the
     * block.
     */
    private long roundValue(int round, long half) {
        long tail = ((long) round << (8 * halfBytes)) | half;
        for (int i = 0; i < BLOCK_BYTES; i++) {
            int shift = 8 * (BLOCK_BYTES - 1 - i);
            input[i] = (byte) (afterHeader[i] ^ (shift < Long.SIZE ? tail >>> shift : 0));
        }
        encipher(input, output.array());
        return Integer.toUnsignedLong(output.getInt(Integer.BYTES));
    }

    private void encipher(byte[] block, byte[] into) {
        try {
            aes.update(block, 0, BLOCK_BYTES, into);
        } catch (GeneralSecurityException blocksAreWhole) {
            throw new IllegalStateException(blocksAreWhole);
        }
    }
}

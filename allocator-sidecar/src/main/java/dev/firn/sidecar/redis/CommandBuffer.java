package dev.firn.sidecar.redis;

import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a client has sent and has not yet had answered. It reads arrays of strings only, and not Redis's inline
 * commands, so an HTTP request fails at its first byte and no line of it is ever taken for a command.
 */
final class CommandBuffer {
    /** The size of the buffer, which is also the longest command. */
    static final int BYTES = 2_048;

    static final int MAX_WORDS = 16;

    private static final int INCOMPLETE = -1;

    private final byte[] bytes = new byte[BYTES];
    private final ByteBuffer window = ByteBuffer.wrap(bytes);
    private int start;
    private int end;
    private int cursor;

    boolean hasRoom() {
        return end - start < BYTES;
    }

    /** Reads once. Returns false at the end of the stream. */
    boolean readFrom(ReadableByteChannel channel) throws IOException {
        System.arraycopy(bytes, start, bytes, 0, end - start);
        end -= start;
        start = 0;
        int count = channel.read(window.position(end));
        end = window.position();
        return count >= 0;
    }

    /** How many times in a row this command comes next, up to a limit. */
    int repeatsOf(Command command, int max) {
        byte[] encoded = command.encoded();
        int repeats = 0;
        for (int at = start; repeats < max && end - at >= encoded.length; at += encoded.length) {
            if (!Arrays.equals(bytes, at, at + encoded.length, encoded, 0, encoded.length)) {
                break;
            }
            repeats++;
        }
        return repeats;
    }

    void skip(Command command, int times) {
        start += command.encoded().length * times;
    }

    /** The next command, or null until all of it has arrived. */
    @Nullable
    Command peek() throws ProtocolException {
        Command command = start == end ? null : parse();
        require(command != null || hasRoom());
        return command;
    }

    private @Nullable Command parse() throws ProtocolException {
        cursor = start;
        int count = header('*', MAX_WORDS);
        if (count == INCOMPLETE) {
            return null;
        }
        require(count > 0);
        List<byte[]> words = new ArrayList<>(count);
        while (words.size() < count) {
            int length = header('$', BYTES);
            if (length == INCOMPLETE || end - cursor < length) {
                return null;
            }
            words.add(Arrays.copyOfRange(bytes, cursor, cursor + length));
            cursor += length;
            if (!expect('\r') || !expect('\n')) {
                return null;
            }
        }
        return new Command(words, Arrays.copyOfRange(bytes, start, cursor));
    }

    /** Reads a marker, a number and a line end, and returns the number or {@link #INCOMPLETE}. */
    private int header(char marker, int max) throws ProtocolException {
        if (!expect(marker)) {
            return INCOMPLETE;
        }
        int number = 0;
        for (int first = cursor; cursor < end && (cursor == first || bytes[cursor] != '\r'); cursor++) {
            int digit = bytes[cursor] - '0';
            number = number * 10 + digit;
            require(digit >= 0 && digit <= 9 && number <= max);
        }
        return expect('\r') && expect('\n') ? number : INCOMPLETE;
    }

    /** Reads one byte, which must be this one. Returns false if it has not yet arrived. */
    private boolean expect(char wanted) throws ProtocolException {
        if (cursor == end) {
            return false;
        }
        require(bytes[cursor++] == wanted);
        return true;
    }

    private static void require(boolean valid) throws ProtocolException {
        if (!valid) {
            throw new ProtocolException(
                    "This address speaks the Redis protocol. Send each command as an array of 1 to %d strings, within %d bytes."
                            .formatted(MAX_WORDS, BYTES));
        }
    }
}

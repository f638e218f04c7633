package dev.firn.sidecar.redis;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.firn.issuer.queue.Batch;
import dev.firn.model.encoding.IdCodec;
import dev.firn.model.encoding.PublicForm;
import dev.firn.model.encoding.TextForm;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.util.PrimitiveIterator;
import java.util.stream.LongStream;

/**
 * Replies that are not yet sent. A long one is made only as room comes free, so it is never whole in memory. Add a reply
 * only while {@link #roomInIds} is positive.
 */
final class ReplyBuffer {
    private static final int BYTES = 4_096;
    private static final int MAX_DIGITS = 19;
    private static final int MAX_ID_BYTES = "$99\r\n\r\n".length() + TextForm.MAX_CHARS;
    private static final IdCodec PLAIN = new IdCodec(PublicForm.PLAIN);
    private static final byte[] NO_TEXT = {};
    private static final PrimitiveIterator.OfLong NO_IDS = LongStream.empty().iterator();

    private final byte[] bytes = new byte[BYTES];
    private final ByteBuffer window = ByteBuffer.wrap(bytes);
    private int end;

    // The rest of the last reply: text, then IDs.
    private byte[] text = NO_TEXT;
    private int textAt;
    private PrimitiveIterator.OfLong ids = NO_IDS;
    private IdCodec codec = PLAIN;

    /** How many IDs would fit. It is 0 while a long reply is unfinished, since that fills the buffer. */
    int roomInIds() {
        return (BYTES - end) / MAX_ID_BYTES;
    }

    boolean isEmpty() {
        return end == 0;
    }

    void add(byte[] reply) {
        text = reply;
        textAt = 0;
        fill();
    }

    /** Adds a batch as an array of strings, which no client rounds. */
    void add(Batch batch) {
        ids = batch.ids();
        codec = batch.codec();
        add(Resp.arrayHeader(batch.size()));
    }

    void addInteger(long id) {
        bytes[end++] = ':';
        addLine(id, digitsOf(id));
    }

    /** Adds the public form of a raw ID, as a string. */
    void addPublic(long raw, IdCodec form) {
        if (form.isNumber()) {
            addString(form.scramble(raw));
        } else {
            byte[] reply = Resp.string(form.encode(raw).getBytes(US_ASCII));
            System.arraycopy(reply, 0, bytes, end, reply.length);
            end += reply.length;
        }
    }

    void addString(long id) {
        int digits = digitsOf(id);
        bytes[end++] = '$';
        addLine(digits, digitsOf(digits));
        addLine(id, digits);
    }

    /** Writes once, and returns how many bytes went. */
    int sendTo(WritableByteChannel channel) throws IOException {
        int sent = channel.write(window.limit(end).position(0));
        end -= sent;
        System.arraycopy(bytes, sent, bytes, 0, end);
        if (text != NO_TEXT) {
            fill();
        }
        return sent;
    }

    private void fill() {
        int length = Math.min(text.length - textAt, BYTES - end);
        System.arraycopy(text, textAt, bytes, end, length);
        textAt += length;
        end += length;
        while (roomInIds() > 0 && ids.hasNext()) {
            addPublic(ids.nextLong(), codec);
        }
        if (roomInIds() > 0) {
            text = NO_TEXT;
            ids = NO_IDS;
        }
    }

    private void addLine(long number, int digits) {
        long rest = number;
        for (int at = end + digits - 1; at >= end; at--) {
            bytes[at] = (byte) ('0' + rest % 10);
            rest /= 10;
        }
        end += digits;
        bytes[end++] = '\r';
        bytes[end++] = '\n';
    }

    private static int digitsOf(long number) {
        int digits = 1;
        for (long bound = 10; digits < MAX_DIGITS && number >= bound; bound *= 10) {
            digits++;
        }
        return digits;
    }
}

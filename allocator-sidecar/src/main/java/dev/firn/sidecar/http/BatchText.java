package dev.firn.sidecar.http;

import dev.firn.issuer.allocator.DrawResult;
import dev.firn.issuer.queue.Batch;
import dev.firn.model.encoding.IdCodec;
import java.util.Iterator;
import java.util.PrimitiveIterator;
import java.util.function.Consumer;

/** A reply's text, made one piece at a time so that it is never whole in memory. */
final class BatchText {
    /** The size of a piece. It is small, since every connection may hold one piece unsent. */
    private static final int PIECE_CHARS = 4_000;

    private final BatchFormat format;
    private final int count;
    private final Consumer<StringBuilder> appendNext;
    private final int heapBytes;
    private int done;

    /** Creates the text of one or more items, each of which is made when it is needed. */
    BatchText(BatchFormat format, int count, Consumer<StringBuilder> appendNext) {
        this(format, count, 0, appendNext);
    }

    private BatchText(BatchFormat format, int count, int heapBytes, Consumer<StringBuilder> appendNext) {
        this.heapBytes = heapBytes;
        this.format = format;
        this.count = count;
        this.appendNext = appendNext;
    }

    /** Creates the text of a batch: raw runs in the format for runs, and public IDs in any other. */
    static BatchText of(Batch batch, BatchFormat format) {
        if (format == BatchFormat.JSON_RUNS) {
            Iterator<DrawResult.Run> runs = batch.runs().iterator();
            return new BatchText(
                    format, batch.runs().size(), Batch.heapBytes(batch.runs()), piece -> append(runs.next(), piece));
        }
        PrimitiveIterator.OfLong ids = batch.ids();
        IdCodec codec = batch.codec();
        return new BatchText(
                format,
                batch.size(),
                Batch.heapBytes(batch.runs()),
                codec.isNumber()
                        ? piece -> piece.append(codec.scramble(ids.nextLong()))
                        : piece -> piece.append(codec.encode(ids.nextLong())));
    }

    /** Creates a line for each ID: the raw one, a space and the public one. */
    static BatchText pairsOf(Batch batch) {
        PrimitiveIterator.OfLong ids = batch.ids();
        IdCodec codec = batch.codec();
        return new BatchText(BatchFormat.LINES, batch.size(), Batch.heapBytes(batch.runs()), piece -> {
            long raw = ids.nextLong();
            piece.append(raw).append(' ').append(codec.encode(raw));
        });
    }

    CharSequence contentType() {
        return format.contentType();
    }

    int heapBytes() {
        return heapBytes;
    }

    boolean isDone() {
        return done == count;
    }

    String nextPiece() {
        StringBuilder piece = new StringBuilder(32);
        while (!isDone() && piece.length() < PIECE_CHARS) {
            appendNext.accept(piece.append(done++ == 0 ? format.opening : format.separator));
        }
        return piece.append(isDone() ? format.closing : "").toString();
    }

    private static void append(DrawResult.Run run, StringBuilder piece) {
        piece.append("{\"first\":\"").append(run.first());
        piece.append("\",\"count\":").append(run.count());
        piece.append(",\"stride\":").append(run.stride()).append('}');
    }
}

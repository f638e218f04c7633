package dev.firn.issuer.queue;

import dev.firn.issuer.allocator.DrawResult;
import dev.firn.model.encoding.IdCodec;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Refusal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalInt;
import java.util.PrimitiveIterator;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** The raw IDs of one reply, in rising order. They are kept as runs, so a large batch takes little memory. */
public final class Batch {
    public static final int MAX_IDS = 100_000;

    /** The refusal for a batch that there is no room to keep while it is read. */
    public static final Refusal NO_ROOM =
            Reason.Overloaded.because("Too many large batches are still being read. Retry, or ask for fewer IDs.");

    private static final int HEAP_BYTES_PER_RUN = 40;
    private static final Pattern COUNT = Pattern.compile("[0-9]{1,9}");

    private final List<DrawResult.Run> runs = new ArrayList<>(1);
    private final Supplier<IdCodec> codec;
    private int size;

    Batch(Supplier<IdCodec> codec) {
        this.codec = codec;
    }

    /** Returns what makes the batch's raw IDs public. */
    public IdCodec codec() {
        return codec.get();
    }

    /** Reads the size of a batch, or returns empty if the text is not a size that a batch may have. */
    public static OptionalInt parseCount(String text) {
        int count = COUNT.matcher(text).matches() ? Integer.parseInt(text) : 0;
        return count >= 1 && count <= MAX_IDS ? OptionalInt.of(count) : OptionalInt.empty();
    }

    public List<DrawResult.Run> runs() {
        return Collections.unmodifiableList(runs);
    }

    public PrimitiveIterator.OfLong ids() {
        return new PrimitiveIterator.OfLong() {
            private int runIndex;
            private int idIndex;

            @Override
            public boolean hasNext() {
                return runIndex < runs.size();
            }

            @Override
            public long nextLong() {
                DrawResult.Run run = runs.get(runIndex);
                long id = run.first() + idIndex * run.stride();
                if (++idIndex == run.count()) {
                    runIndex++;
                    idIndex = 0;
                }
                return id;
            }
        };
    }

    /** Estimates the heap that these runs take. It is large only where runs are short, as with random gaps. */
    public static int heapBytes(List<DrawResult.Run> runs) {
        return runs.size() * HEAP_BYTES_PER_RUN;
    }

    public int size() {
        return size;
    }

    void add(DrawResult.Run run) {
        size += run.count();
        runs.add(run);
    }
}

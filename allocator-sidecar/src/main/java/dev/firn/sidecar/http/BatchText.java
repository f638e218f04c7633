package dev.firn.sidecar.http;

import dev.firn.core.issue.Draw;
import dev.firn.sidecar.dispense.Batch;
import java.util.List;

/** A batch's text, made one piece at a time so that it is never whole in memory. */
final class BatchText {
    /** Every connection may hold one piece unsent. */
    private static final int PIECE_CHARS = 4_000;

    private final List<Draw.Run> runs;
    private final BatchFormat format;
    private int runIndex;
    private int idIndex;

    BatchText(List<Draw.Run> runs, BatchFormat format) {
        this.runs = runs;
        this.format = format;
    }

    CharSequence contentType() {
        return format.contentType();
    }

    int heapBytes() {
        return Batch.heapBytes(runs);
    }

    boolean isDone() {
        return runIndex == runs.size();
    }

    String nextPiece() {
        StringBuilder piece = new StringBuilder(32);
        while (!isDone() && piece.length() < PIECE_CHARS) {
            piece.append(runIndex == 0 && idIndex == 0 ? format.opening : format.separator);
            appendNext(piece, runs.get(runIndex));
        }
        return piece.append(isDone() ? format.closing : "").toString();
    }

    private void appendNext(StringBuilder piece, Draw.Run run) {
        if (format == BatchFormat.JSON_RUNS) {
            piece.append("{\"first\":\"").append(run.first());
            piece.append("\",\"count\":").append(run.count());
            piece.append(",\"stride\":").append(run.stride()).append('}');
            idIndex = run.count();
        } else {
            piece.append(run.first() + idIndex * run.stride());
            idIndex++;
        }
        if (idIndex == run.count()) {
            runIndex++;
            idIndex = 0;
        }
    }
}

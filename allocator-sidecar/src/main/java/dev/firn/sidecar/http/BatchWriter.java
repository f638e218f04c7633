package dev.firn.sidecar.http;

import dev.firn.issuer.queue.Batch;
import dev.firn.sidecar.net.HeapBudget;
import dev.firn.sidecar.net.HeapReservation;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;

/** Writes batches. A long one is streamed as fast as it is read, and shares the loop with other work. */
public final class BatchWriter {
    private static final int MAX_PIECES_PER_TURN = 8;

    private final Vertx vertx;

    private final long maxStreamMs;

    /** Creates a writer that hangs up on a client which takes longer than {@code maxStreamMs} to read a batch. */
    public BatchWriter(Vertx vertx, long maxStreamMs) {
        this.vertx = vertx;

        this.maxStreamMs = maxStreamMs;
    }

    void write(HttpServerRequest request, HeapBudget heap, BatchText text) {
        HttpServerResponse response = request.response();
        String first = text.nextPiece();
        HeapReservation reservation = HeapReservation.forBatch();
        if (text.isDone()) {
            Replies.begin(response, text.contentType()).end(first);
        } else if (reservation.growTo(text.heapBytes(), heap)) {
            Replies.begin(response, text.contentType()).setChunked(true);
            new Transfer(request, text, reservation).begin(first);
        } else {
            Replies.problem(response, Batch.NO_ROOM);
        }
    }

    private final class Transfer {
        private final HttpServerResponse response;
        private final BatchText text;
        private final HeapReservation reservation;
        private final long deadlineTimer;
        private int piecesSent;
        private boolean finished;

        Transfer(HttpServerRequest request, BatchText text, HeapReservation reservation) {
            this.response = request.response();
            this.text = text;
            this.reservation = reservation;
            this.deadlineTimer = vertx.setTimer(maxStreamMs, late -> {
                finish();
                request.connection().close();
            });
        }

        void begin(String firstPiece) {
            response.closeHandler(closed -> finish());
            write(firstPiece);
        }

        /** Writes one piece and waits for it, since Vert.x would queue 16 of them before it called its queue full. */
        private void write(String piece) {
            response.write(piece).onSuccess(sent -> {
                if (++piecesSent % MAX_PIECES_PER_TURN == 0) {
                    vertx.runOnContext(nothing -> writeNext());
                } else {
                    writeNext();
                }
            });
        }

        private void writeNext() {
            if (finished) {
                return;
            }
            String piece = text.nextPiece();
            if (text.isDone()) {
                finish();
                response.end(piece);
            } else {
                write(piece);
            }
        }

        private void finish() {
            finished = true;
            reservation.release();
            vertx.cancelTimer(deadlineTimer);
        }
    }
}

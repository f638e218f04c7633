package dev.firn.sidecar.http;

import dev.firn.core.protocol.Reason;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;

/** Writes batches. A long one is streamed as fast as it is read, and shares the loop with other work. */
public final class BatchWriter {
    /** Each stream may hold a full send buffer. */
    private static final int MAX_STREAMS = 128;

    private static final long MAX_STREAM_MS = 30_000;
    private static final int MAX_PIECES_PER_TURN = 8;

    private final Vertx vertx;
    private final long maxStreamMs;
    private int streams;

    public BatchWriter(Vertx vertx) {
        this(vertx, MAX_STREAM_MS);
    }

    BatchWriter(Vertx vertx, long maxStreamMs) {
        this.vertx = vertx;
        this.maxStreamMs = maxStreamMs;
    }

    void write(HttpServerRequest request, BatchText text) {
        HttpServerResponse response = request.response();
        String first = text.nextPiece();
        if (text.isDone()) {
            Replies.begin(response, text.contentType()).end(first);
        } else if (streams == MAX_STREAMS) {
            Replies.problem(
                    response,
                    Reason.Overloaded.because(
                            "%d large batches are still being read. Retry, or ask for /runs.".formatted(streams)));
        } else {
            Replies.begin(response, text.contentType()).setChunked(true);
            new Transfer(request, text).begin(first);
        }
    }

    private final class Transfer {
        private final HttpServerResponse response;
        private final BatchText text;
        private final long deadlineTimer;
        private int piecesSent;
        private boolean finished;

        Transfer(HttpServerRequest request, BatchText text) {
            this.response = request.response();
            this.text = text;
            this.deadlineTimer = vertx.setTimer(maxStreamMs, late -> {
                finish();
                Sockets.abort(request.connection());
            });
        }

        void begin(String firstPiece) {
            streams++;
            response.closeHandler(closed -> finish());
            write(firstPiece);
        }

        /** One piece at a time: Vert.x's write queue would take 16 of them before it called itself full. */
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
            if (!finished) {
                finished = true;
                streams--;
                vertx.cancelTimer(deadlineTimer);
            }
        }
    }
}

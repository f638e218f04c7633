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
            Replies.begin(response, text.contentType()).setChunked(true).write(first);
            new Transfer(request, text).begin();
        }
    }

    private final class Transfer {
        private final HttpServerResponse response;
        private final BatchText text;
        private final long deadlineTimer;
        private boolean finished;

        Transfer(HttpServerRequest request, BatchText text) {
            this.response = request.response();
            this.text = text;
            this.deadlineTimer = vertx.setTimer(maxStreamMs, late -> {
                finish();
                Sockets.abort(request.connection());
            });
        }

        void begin() {
            streams++;
            response.closeHandler(closed -> finish());
            writeSome();
        }

        private void writeSome() {
            for (int pieces = 0; !finished; pieces++) {
                if (response.writeQueueFull()) {
                    response.drainHandler(drained -> {
                        response.drainHandler(null);
                        resumeNextTurn();
                    });
                    return;
                }
                if (pieces == MAX_PIECES_PER_TURN) {
                    resumeNextTurn();
                    return;
                }
                String piece = text.nextPiece();
                if (text.isDone()) {
                    finish();
                    response.end(piece);
                } else {
                    response.write(piece);
                }
            }
        }

        private void resumeNextTurn() {
            vertx.runOnContext(nothing -> writeSome());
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

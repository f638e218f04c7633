package dev.firn.sidecar.http;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.firn.sidecar.dispense.Batch;
import dev.firn.sidecar.net.ConnectionLimit;
import dev.firn.sidecar.testing.Connection;
import io.vertx.core.Vertx;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class BatchWriterTest {
    private final Vertx vertx = Vertx.vertx();

    @AfterEach
    void stop() {
        vertx.close().await();
    }

    @Test
    void cutsOffAReaderAtTheDeadlineSoThatItCannotTakeAPartForTheWhole() {
        BatchWriter writer = new BatchWriter(vertx, ConnectionLimit.forCallers(), 100);

        AtomicBoolean cutOff = new AtomicBoolean();
        int port = BoundedServer.create(vertx, ConnectionLimit.forCallers(), request -> {
                    request.connection().closeHandler(closed -> cutOff.set(true));
                    writer.write(
                            request, new BatchText(BatchFormat.LINES, Batch.MAX_IDS, piece -> piece.append(1L << 62)));
                })
                .listen(0, "127.0.0.1")
                .await()
                .actualPort();

        try (Connection reader = Connection.to(port).send(Connection.request("GET", "/"))) {
            await().untilTrue(cutOff);

            assertThatThrownBy(reader::read).hasMessageContaining("hung up");
        }
    }
}

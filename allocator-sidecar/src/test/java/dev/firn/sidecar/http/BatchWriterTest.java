package dev.firn.sidecar.http;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.firn.issuer.queue.Batch;
import dev.firn.sidecar.net.ConnectionLimit;
import dev.firn.sidecar.net.EventLoop;
import dev.firn.sidecar.testing.Connection;
import io.vertx.core.net.SocketAddress;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class BatchWriterTest {
    private final EventLoop loop = new EventLoop();

    @AfterEach
    void stop() {
        loop.close();
    }

    @Test
    void cutsOffAReaderAtTheDeadlineSoThatItCannotTakeAPartForTheWhole() {
        BatchWriter writer = new BatchWriter(loop.vertx(), 100);

        AtomicBoolean cutOff = new AtomicBoolean();
        int port = BoundedServer.listen(
                        loop,
                        SocketAddress.inetSocketAddress(0, "127.0.0.1"),
                        ConnectionLimit.forCallers(),
                        100,
                        request -> {
                            request.connection().closeHandler(closed -> cutOff.set(true));
                            writer.write(
                                    request,
                                    ConnectionLimit.forCallers().heap(),
                                    new BatchText(BatchFormat.LINES, Batch.MAX_IDS, piece -> piece.append(1L << 62)));
                        })
                .await()
                .actualPort();

        try (Connection reader = Connection.to(port).send(Connection.request("GET", "/"))) {
            await().untilTrue(cutOff);

            assertThatThrownBy(reader::read).hasMessageContaining("hung up");
        }
    }
}

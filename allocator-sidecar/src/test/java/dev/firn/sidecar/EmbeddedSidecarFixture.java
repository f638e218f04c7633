package dev.firn.sidecar;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.issuer.transport.GrantTransport;
import dev.firn.model.Bindings;
import dev.firn.model.SidecarPorts;
import dev.firn.model.settings.Layout;
import dev.firn.sidecar.log.OneLineFormatter;
import dev.firn.sidecar.testing.Answer;
import dev.firn.sidecar.testing.Connection;
import dev.firn.sidecar.testing.Ids;
import dev.firn.sidecar.testing.Ports;
import dev.firn.sidecar.testing.RedisCaller;
import dev.firn.sidecar.testing.TestOperator;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.StreamHandler;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs sidecars in the test's own process, on real sockets. */
@Timeout(60)
abstract class EmbeddedSidecarFixture {
    final TestOperator operator = new TestOperator();
    final List<String> logLines = new CopyOnWriteArrayList<>();
    final int port = Ports.free();
    final Deque<AutoCloseable> opened = new ArrayDeque<>();

    @TempDir
    Path folder;

    @BeforeEach
    void captureLog() {
        Logger root = Logger.getLogger("");
        Handler capture = new StreamHandler() {
            @Override
            public synchronized void publish(LogRecord event) {
                logLines.add(new OneLineFormatter().format(event).strip());
            }
        };
        root.addHandler(capture);
        opened.push(() -> root.removeHandler(capture));
    }

    @AfterEach
    void closeAll() throws Exception {
        while (!opened.isEmpty()) {
            opened.pop().close();
        }
        operator.close();
    }

    SidecarOptions options(String ids) {
        return options(ids, folder, port);
    }

    static SidecarOptions options(String ids, Path folder, int port) {
        return new SidecarOptions(
                Bindings.parse(ids, "shop"),
                folder,
                folder.resolve("checkpoint"),
                Optional.of("127.0.0.1"),
                "127.0.0.1",
                new SidecarPorts(port),
                Optional.empty());
    }

    Sidecar start(SidecarOptions options, GrantTransport transport) {
        Sidecar sidecar = Sidecar.start(options, transport);
        opened.push(sidecar);
        return sidecar;
    }

    Sidecar startWithIds(String ids) {
        Sidecar sidecar = start(options(ids), operator);
        assertThat(sidecar.awaitIds(Duration.ofSeconds(30))).isEmpty();
        return sidecar;
    }

    Path socket() {
        return folder.resolve("firn.sock");
    }

    Path redisSocket() {
        return folder.resolve("redis.sock");
    }

    RedisCaller connectRedis() {
        Connection connection = Connection.to(redisSocket());
        opened.push(connection);
        return new RedisCaller(connection);
    }

    Connection connect() {
        Connection connection = Connection.to(socket());
        opened.push(connection);
        return connection;
    }

    Answer get(String target, String... headers) {
        return Connection.get(socket(), target, headers);
    }

    void assertRisingFromItsOwnWorker(Layout layout, long[] orders) {
        Ids.assertRising(orders);
        assertThat(LongStream.of(orders)
                        .mapToObj(id -> layout.decode(id).orElseThrow().workerId())
                        .distinct())
                .isEqualTo(operator.heldWorkers(TestOperator.ORDERS));
    }

    String metrics() {
        return Connection.get(port + 1, "/metrics").body();
    }
}

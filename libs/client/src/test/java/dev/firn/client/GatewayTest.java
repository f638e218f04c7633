package dev.firn.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.model.Bindings;
import dev.firn.model.SidecarPorts;
import dev.firn.model.settings.Ordering;
import dev.firn.model.settings.Period;
import dev.firn.model.testing.OrderChecker;
import dev.firn.model.testing.Specs;
import dev.firn.sidecar.Gateway;
import dev.firn.sidecar.GatewayOptions;
import dev.firn.sidecar.testing.Certificates;
import dev.firn.sidecar.testing.Ports;
import dev.firn.sidecar.testing.TestOperator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The client on real gateways, with keys and TLS. */
class GatewayTest {
    private static final String KEY = "the-key-of-the-shop";
    private static final String NEXT_KEY = "the-next-key-of-the-shop";
    private static final String SLOW_KEY = "a-key-with-a-low-rate";

    @TempDir
    static Path shared;

    private static GatewayOptions.TlsFiles tls;

    @TempDir
    Path dir;

    private final TestOperator operator = new TestOperator();
    private final Map<String, Gateway> replicas = new LinkedHashMap<>();

    @BeforeAll
    static void writeCertificateAndKeys() throws Exception {
        tls = Certificates.write(shared, "ec");
        Files.writeString(shared.resolve("keys.yaml"), """
                shop: {secrets: [%s, %s], names: [tickets], limits: {idsPerSecond: 100000000}}
                slow: {secrets: [%s], names: [tickets], limits: {idsPerSecond: 20}}
                """.formatted(KEY, NEXT_KEY, SLOW_KEY));
    }

    @AfterEach
    void stopAll() {
        replicas.values().forEach(Gateway::close);
        operator.close();
    }

    @Test
    void failsOverToAReplicaWithLowerIdsAndTakesThatForNoFault() {
        operator.declare(TestOperator.TICKETS, TestOperator.pool(Long.MAX_VALUE, 1_000_000, 1_000_000));
        int lowPort = Ports.free();
        startReplica(lowPort).close();
        String high = url(startAt(Ports.free()));
        try (Firn firn = client(url(lowPort) + "," + high).connect()) {
            long fromHigh = firn.ids("tickets").nextLong();

            startReplica(lowPort);
            replicas.get(high).close();
            long[] ids = firn.ids("tickets").nextLongs(5_000);

            assertThat(ids[ids.length - 1]).isLessThan(fromHigh);
            assertThat(LongStream.of(ids).distinct().count()).isEqualTo(ids.length);
            assertThat(firn.status().names()).containsOnlyKeys("tickets");
        }
    }

    @Test
    void aWrongKeyAndAForbiddenNameAreRefusedAtOnceAndARotatedFileIsPickedUp() throws IOException {
        Path keyFile = Files.writeString(dir.resolve("key"), "a-key-that-is-wrong");
        try (Firn firn = client(url(startAt(Ports.free()))).keyFile(keyFile).connect()) {
            assertThatThrownBy(firn.ids("tickets")::nextLong)
                    .isInstanceOf(FirnRefusedException.class)
                    .hasMessageStartingWith("InvalidKey")
                    .hasMessageNotContaining("that-is-wrong");

            Files.writeString(keyFile, "\uFEFF" + NEXT_KEY + "\r\n");
            assertThat(firn.ids("tickets").nextString()).isEqualTo("1");
            assertThatThrownBy(firn.ids("orders")::nextLong)
                    .isInstanceOf(FirnRefusedException.class)
                    .hasMessageStartingWith("NameNotAllowed");
        }
    }

    @Test
    void waitsAtTheKeysRateLimit() {
        try (Firn firn = client(url(startAt(Ports.free()))).key(SLOW_KEY).connect()) {
            assertThat(firn.ids("tickets").nextLongs(30)).isSorted();
        }
    }

    @Test
    void trustsNeitherAnUnknownCaNorAnotherHostsCertificate() {
        int port = startAt(Ports.free());
        for (FirnBuilder builder :
                List.of(Firn.builder().url(url(port)).key(KEY), client("https://127.0.0.1:" + port))) {
            try (Firn firn = builder.connect()) {
                assertThatThrownBy(firn::status)
                        .isInstanceOf(FirnUnavailableException.class)
                        .hasMessageContainingAll("no TLS connection", "FIRN_CA_FILE");
            }
        }
    }

    @Test
    void prefetchesNothingOfAPoolWithGlobalOrder() {
        operator.declare(
                TestOperator.TICKETS,
                TestOperator.pool(Long.MAX_VALUE, 1_000_000, 1_000_000).withOrdering(Ordering.Global));
        String url = url(startAt(Ports.free()));
        OrderChecker history = new OrderChecker();
        try (Firn one = client(url).connect();
                Firn other = client(url).connect()) {
            List<Ids> callers =
                    List.of(one.ids("tickets"), one.ids("tickets"), one.idsPerThread("tickets"), other.ids("tickets"));
            callers.stream()
                    .map(ids -> CompletableFuture.runAsync(
                            () -> {
                                for (int call = 0; call < 300; call++) {
                                    long startNs = System.nanoTime();
                                    long[] drawn = call % 3 == 0 ? ids.nextLongs(50) : new long[] {ids.nextLong()};
                                    history.record(startNs, System.nanoTime(), drawn[0], drawn[drawn.length - 1]);
                                }
                            },
                            work -> new Thread(work).start()))
                    .toList()
                    .forEach(CompletableFuture::join);
        }
        assertThat(history.calls()).isEqualTo(1_200);
        assertThat(history.violation()).isEmpty();
    }

    @Test
    void dropsADatedPoolsBufferedIdsAtMidnight() throws InterruptedException {
        long midnightMs = (System.currentTimeMillis() / 1_000 + 3) * 1_000;
        Period period = Specs.dayEndingAt(midnightMs, 10);
        operator.declare(
                TestOperator.TICKETS,
                TestOperator.pool(Long.MAX_VALUE, 1_000, 100_000_000)
                        .withMaxRate(1_000_000_000)
                        .withPeriod(period));
        try (Firn firn = client(url(startAt(Ports.free()))).connect()) {

            Ids ids = firn.ids("tickets");
            long last = 0;
            while (System.currentTimeMillis() < midnightMs - 100) {
                last = ids.nextLong();
            }
            Thread.sleep(Math.max(0, midnightMs + 500 - System.currentTimeMillis()));

            assertThat(ids.nextLong())
                    .as("the first ID after %d", last)
                    .isGreaterThan(period.id(period.keyAt(midnightMs), 0));
        }
    }

    private int startAt(int port) {
        startReplica(port);
        return port;
    }

    private Gateway startReplica(int port) {
        Gateway gateway = Gateway.start(
                new GatewayOptions(
                        Bindings.parse("orders, tickets", "shop"),
                        dir.resolve("checkpoint-" + port),
                        "127.0.0.1",
                        "127.0.0.1",
                        new SidecarPorts(port),
                        Optional.empty(),
                        Optional.of(shared.resolve("keys.yaml")),
                        Optional.of(tls),
                        Duration.ZERO,
                        false),
                operator);
        replicas.put(url(port), gateway);
        assertThat(gateway.awaitIds(Duration.ofSeconds(30))).isEmpty();
        return gateway;
    }

    private static String url(int port) {
        return "https://localhost:" + port;
    }

    private static FirnBuilder client(String urls) {
        return Firn.builder().url(urls).key(KEY).caFile(tls.certificate());
    }
}

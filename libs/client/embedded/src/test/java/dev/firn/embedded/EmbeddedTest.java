package dev.firn.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import dev.firn.client.Builders;
import dev.firn.client.Firn;
import dev.firn.client.FirnConfigurationException;
import dev.firn.client.FirnRefusedException;
import dev.firn.client.FirnUnavailableException;
import dev.firn.client.Ids;
import dev.firn.client.http.Json;
import dev.firn.client.testing.EmbeddedSidecar;
import dev.firn.issuer.clock.RelayProtocol;
import dev.firn.issuer.clock.TrackingReport;
import dev.firn.model.ResourceKey;
import dev.firn.model.encoding.Format;
import dev.firn.model.settings.ClockSettings;
import dev.firn.model.settings.ClusterShare;
import dev.firn.model.settings.CommonSettings;
import dev.firn.model.settings.EncodingSettings;
import dev.firn.model.settings.Layout;
import dev.firn.model.settings.Period;
import dev.firn.model.testing.Specs;
import dev.firn.sidecar.testing.HttpsOperator;
import dev.firn.sidecar.testing.TestOperator;
import io.micrometer.core.instrument.Metrics;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedTest {
    @TempDir
    Path dir;

    private PodFixture pod;

    @BeforeEach
    void startOperator() throws Exception {
        pod = new PodFixture(dir);
    }

    @AfterEach
    void stopOperator() {
        pod.close();
    }

    @Test
    void threadsDrawDistinctRisingIdsAndAPoolBeginsAtItsStart() {
        try (Firn firn = pod.connect()) {
            assertThat(firn.ids("tickets").nextString()).isEqualTo("1");
            for (String name : List.of("orders", "tickets")) {
                List<long[]> drawn = Stream.generate(() -> CompletableFuture.supplyAsync(
                                () -> firn.ids(name).nextLongs(50_000), work -> new Thread(work).start()))
                        .limit(4)
                        .toList()
                        .stream()
                        .map(CompletableFuture::join)
                        .toList();
                assertThat(drawn).allSatisfy(ids -> assertThat(ids).isSorted());
                assertThat(drawn.stream()
                                .flatMapToLong(LongStream::of)
                                .distinct()
                                .count())
                        .isEqualTo(200_000);
            }
            assertThat(pod.heldWorkers())
                    .containsExactly(
                            firn.parts("orders", firn.ids("orders").nextLong()).workerId());
            assertThat(firn.status().isReady()).isTrue();
            assertThat(firn.status().names().get("tickets").kind()).contains("SegmentPool");
        }
    }

    @Test
    void clientsShareOneWorkerIdAndTheLastToCloseReleasesIt() {
        long last;
        try (Firn first = pod.connect()) {
            try (Firn second = pod.connect()) {
                second.ids("orders").nextLong();
            }
            last = first.ids("orders").nextLong();
            assertThat(pod.heldWorkers()).hasSize(1);
        }
        assertThat(pod.heldWorkers()).isEmpty();
        await().until(() -> Thread.getAllStackTraces().keySet().stream()
                .noneMatch(thread -> thread.getName().startsWith("firn-")));
        try (Firn later = pod.connect()) {
            assertThat(later.ids("orders").nextLong()).isGreaterThan(last);
        }
    }

    @Test
    void scramblesLocallyAndGivesRawIdsOnlyByName() {
        pod.operator.sources.secretsByKey.put("key", "a key of enough length");
        CommonSettings scrambled =
                new CommonSettings(List.of(), List.of(), EmbeddedSidecar.scrambling(), ClusterShare.WHOLE);
        pod.operator.declare(TestOperator.TICKETS, Specs.with(scrambled, EmbeddedSidecar.pool(1_000, 1_000, 0)));
        try (Firn firn = pod.connect()) {
            assertThatThrownBy(firn.ids("tickets")::nextLong)
                    .isInstanceOf(FirnRefusedException.class)
                    .hasMessageContaining("nextString");
            String id = firn.ids("tickets").nextString();
            assertThat(id).isNotEqualTo("1").isEqualTo(firn.encode("tickets", 1));
            assertThat(firn.decode("tickets", id)).isEqualTo(1);
            assertThat(firn.rawIds("tickets").nextLong()).isGreaterThan(1);
        }
    }

    @Test
    void sendsTheRotatedTokenAndLooksUpNamesUnderAWildcard() throws IOException {
        pod.environment.put("FIRN_IDS", "orders=shop/orders,*");
        pod.operator.declare(
                new ResourceKey("shop", "cn"),
                Specs.with(
                        new CommonSettings(List.of(), List.of("订\"单"), EncodingSettings.PLAIN, ClusterShare.WHOLE),
                        EmbeddedSidecar.pool(10, 10, 0)));
        try (Firn firn = pod.connect()) {
            firn.ids("orders").nextLong();
            Files.writeString(pod.tokenFile, "second");
            assertThat(firn.ids("订\"单").nextLong()).isEqualTo(1);
            assertThatThrownBy(firn.ids("none")::nextLong)
                    .isInstanceOf(FirnRefusedException.class)
                    .hasMessageContaining("UnknownName");
            assertThat(pod.server.calls())
                    .extracting(HttpsOperator.Call::authorization)
                    .startsWith("Bearer first")
                    .endsWith("Bearer second");
        }
    }

    @Test
    void goesOnWithoutTheOperatorAndAfterAnInterrupt() {
        try (Firn firn = pod.connect()) {
            long first = firn.ids("orders").nextLong();
            pod.server.close();
            Thread.currentThread().interrupt();
            assertThatThrownBy(firn.ids("tickets")::nextLong).isInstanceOf(FirnUnavailableException.class);
            assertThat(Thread.interrupted()).isTrue();
            assertThat(firn.ids("orders").nextLongs(20_000)[0]).isGreaterThan(first);
        }
    }

    @Test
    void trustsNoOtherCa() throws Exception {
        pod.environment.put(
                "FIRN_OPERATOR_CA", HttpsOperator.Identity.create(dir).pem());
        try (Firn firn = pod.connect()) {
            await().untilAsserted(() -> assertThat(
                            firn.status().names().get("orders").problem().toString())
                    .contains("OperatorUnavailable"));
            assertThat(pod.server.calls()).isEmpty();
        }
    }

    @Test
    void requireSyncFollowsTheChronyRelay() throws IOException {
        pod.operator.declare(
                TestOperator.ORDERS,
                TestOperator.generator(new ClockSettings(ClockSettings.OnRollback.Continue, 100, 1_000, 5_000, true)));
        try (Firn firn =
                Builders.in(pod.environment).timeout(Duration.ofSeconds(2)).connect()) {
            await().until(() -> firn.status().isReady());
            assertThatThrownBy(firn.ids("orders")::nextLong)
                    .hasMessageContainingAll("ClockUnsynchronized", "chrony relay");
        }
        Map<String, String> report = new HashMap<>();
        new TrackingReport(1, 2, 0, System.currentTimeMillis(), 1, 1, 1, 64_000)
                .fields()
                .forEach((name, value) -> report.put(name, value.toString()));
        HttpServer relay = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        relay.createContext(RelayProtocol.PATH, exchange -> {
            try (exchange) {
                byte[] body = Json.write(report).getBytes(UTF_8);
                exchange.sendResponseHeaders(200, body.length);
                exchange.getResponseBody().write(body);
            }
        });
        relay.start();
        pod.environment.put(
                "FIRN_CHRONY_RELAY", "127.0.0.1:" + relay.getAddress().getPort());
        try (Firn firn = pod.connect()) {
            assertThat(firn.ids("orders").nextLong()).isPositive();
            assertThat(firn.status().clockHealth()).isEqualTo("Synchronized");
        } finally {
            relay.stop(0);
        }
    }

    @Test
    void publishesMetricsToMicrometerUntilItStops() {
        SimpleMeterRegistry registry = new SimpleMeterRegistry();
        Metrics.addRegistry(registry);
        try (Firn firn = pod.connect()) {
            firn.ids("tickets").nextLong();
            await().ignoreExceptions()
                    .until(() -> registry.get("firn_ids_issued_total")
                                            .tag("resource", "shop/tickets")
                                            .functionCounter()
                                            .count()
                                    >= 1
                            && registry.get("firn_request_duration_seconds")
                                            .functionTimer()
                                            .count()
                                    >= 1);
            assertThat(registry.get("firn_ready")
                            .tag("resource", "shop/tickets")
                            .gauge()
                            .value())
                    .isEqualTo(1);
        } finally {
            assertThat(registry.getMeters()).isEmpty();
            Metrics.removeRegistry(registry);
        }
    }

    @Test
    void dropsADatedPoolsBufferedIdsAtMidnight() throws InterruptedException {
        long midnightMs = (System.currentTimeMillis() / 1_000 + 3) * 1_000;
        Period period = Specs.dayEndingAt(midnightMs, 10);
        pod.operator.declare(
                TestOperator.TICKETS,
                TestOperator.pool(Long.MAX_VALUE, 1_000, 100_000_000)
                        .withMaxRate(1_000_000_000)
                        .withPeriod(period));
        try (Firn firn = pod.connect()) {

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

    @Test
    void writesAndReadsATemplateWithACheckCharacter() {
        pod.operator.declare(
                TestOperator.TICKETS,
                Specs.encoded(Specs.encoding(Format.Decimal, 3, "T/{number}", true), Specs.pool(236, 999, 1_000)));
        try (Firn firn = pod.connect()) {
            assertThat(firn.ids("tickets").nextString()).isEqualTo("T/2363");
            assertThat(firn.decode("tickets", "T/2363")).isEqualTo(236);
        }
    }

    @Test
    void aBadVariableIsNamed() {
        pod.environment.put("FIRN_CHECKPOINT_DIR", pod.tokenFile.toString());
        assertThatThrownBy(pod::connect)
                .isInstanceOf(FirnConfigurationException.class)
                .hasMessageContaining("Cannot keep checkpoints");
        pod.environment.remove("FIRN_OPERATOR_URL");
        assertThatThrownBy(pod::connect)
                .isInstanceOf(FirnConfigurationException.class)
                .hasMessageContaining("FIRN_OPERATOR_URL");
        assertThat(pod.operator.requests()).isEmpty();
    }

    @Test
    void idsAreInTheirShardThoughTheStrideIsTooWideForAnInt() {
        pod.operator.declare(
                TestOperator.ORDERS,
                Specs.generator(new Layout(
                        System.currentTimeMillis() - 10_000, 1, 24, 17, 6, 16, Layout.Order.SequenceWorker)));
        try (Firn firn = pod.connect()) {
            long[] ids = firn.ids("orders").forShard(81_723).nextLongs(1_000);

            assertThat(ids).isSorted().doesNotHaveDuplicates();
            assertThat(LongStream.of(ids).map(id -> id % 65_536)).containsOnly(81_723L % 65_536);
            assertThatThrownBy(firn.ids("orders")::nextLong).hasMessageContaining("gives no shard");
        }
    }
}

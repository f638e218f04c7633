package dev.firn.sidecar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.firn.model.Bindings;
import dev.firn.model.SidecarPorts;
import dev.firn.model.settings.Ordering;
import dev.firn.model.testing.OrderChecker;
import dev.firn.sidecar.net.PinnedCertificate;
import dev.firn.sidecar.testing.Answer;
import dev.firn.sidecar.testing.Certificates;
import dev.firn.sidecar.testing.Connection;
import dev.firn.sidecar.testing.Ports;
import dev.firn.sidecar.testing.RedisCaller;
import dev.firn.sidecar.testing.TestOperator;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Two replicas of a gateway, on a pool with global order. The first to start holds the ordering lease. */
class GlobalOrderTest extends GatewayFixture {
    @BeforeEach
    void orderThePool() throws IOException {
        operator.declare(
                TestOperator.TICKETS,
                TestOperator.pool(Long.MAX_VALUE, 1_000, 100_000_000).withOrdering(Ordering.Global));
        writeKeys(KEYS);
    }

    @Test
    void callersOfBothReplicasSeeOneOrderThroughAHandover() throws Exception {
        int holderPort = Ports.free();
        Gateway holder = startReplica(holderPort, Optional.empty());
        startReplica(port, Optional.empty());
        OrderChecker history = new OrderChecker();
        AtomicBoolean done = new AtomicBoolean();
        List<CompletableFuture<Void>> callers = IntStream.rangeClosed(1, 4)
                .mapToObj(count -> CompletableFuture.runAsync(
                        () -> {
                            while (!done.get()) {
                                draw(port, count, history);
                            }
                        },
                        work -> new Thread(work).start()))
                .toList();

        for (int call = 0; call < 200; call++) {
            draw(holderPort, 1, history);
        }
        holder.close();
        int before = history.calls();
        await().until(() -> history.calls() > before + 200 || callers.stream().anyMatch(CompletableFuture::isDone));
        done.set(true);
        callers.forEach(CompletableFuture::join);

        assertThat(history.violation()).isEmpty();
        assertThat(getAs(SHOP, "/v1/status").body()).contains("\"ordering\":\"Issuing\"");
    }

    @Test
    void replicasWithDifferentCertificatesForwardOverTls() throws Exception {
        GatewayOptions.TlsFiles own = Certificates.write(folder.resolve("own"), "ec");
        startReplica(Ports.free(), Optional.of(Certificates.write(folder.resolve("holder"), "ec")));
        startReplica(port, Optional.of(own));

        HttpClient client = HttpClient.newBuilder()
                .sslContext(Certificates.trusting(own.certificate()))
                .build();
        HttpRequest request = HttpRequest.newBuilder(URI.create("https://localhost:" + port + "/v1/ids/tickets"))
                .header("Authorization", "Bearer " + SHOP)
                .build();
        assertThat(client.send(request, HttpResponse.BodyHandlers.ofString()).body())
                .isEqualTo("1");
        assertThat(metrics()).containsPattern("firn_ordering_lease_held\\S* 0");
    }

    @Test
    void aPinnedCertificateTrustsNoOther() throws Exception {
        X509Certificate[] one = {certificateIn(Certificates.write(folder.resolve("one"), "ec"))};
        X509Certificate[] other = {certificateIn(Certificates.write(folder.resolve("other"), "ec")), one[0]};
        PinnedCertificate pinned = new PinnedCertificate(PinnedCertificate.fingerprint(one[0]));

        pinned.checkServerTrusted(one, "EC");
        assertThatThrownBy(() -> pinned.checkServerTrusted(other, "EC")).isInstanceOf(CertificateException.class);
    }

    @Test
    void aPipelineAtTheOtherReplicaIsAnsweredInOrder() {
        startReplica(Ports.free(), Optional.empty());
        startReplica(port, Optional.empty());
        RedisCaller redis = redis(SHOP);

        redis.send(RedisCaller.encode("INCR tickets").repeat(300));
        assertThat(Stream.generate(redis::read).limit(300))
                .containsExactlyElementsOf(
                        IntStream.rangeClosed(1, 300).mapToObj(Long::valueOf).toList());
    }

    @Test
    void aKeyIsNoPeersCredentialAndThePeersPathRevealsNoName() {
        startReplica(port, Optional.empty());

        Answer known = getAs(SHOP, "/v1/peer/shop/tickets");
        assertThat(known.status()).isEqualTo(503);
        assertThat(getAs(SHOP, "/v1/peer/shop/tickety").body())
                .isEqualTo(known.body().replace("tickets", "tickety"));
        assertThat(getAs(SHOP, "/v1/peer/").status()).isEqualTo(400);
    }

    @Test
    void clientsThatWouldKeepIdsForLaterAreRefusedAtNoCost() {
        startReplica(port, Optional.empty());

        for (String path : List.of(
                "/v1/ids/tickets/runs?count=9",
                "/v1/ids/tickets/pairs?count=9",
                "/tinyid/id/nextSegmentId?bizType=tickets")) {
            assertThat(getAs(SHOP, path).body()).contains("spec.ordering: Global");
        }
        assertThat(getAs(SHOP, "/v1/ids/tickets").body()).isEqualTo("1");
    }

    private Gateway startReplica(int firstPort, Optional<GatewayOptions.TlsFiles> certificate) {
        GatewayOptions options = new GatewayOptions(
                Bindings.parse("tickets", "shop"),
                folder.resolve("checkpoint-" + firstPort),
                "127.0.0.1",
                "127.0.0.1",
                new SidecarPorts(firstPort),
                Optional.empty(),
                Optional.of(folder.resolve("keys.yaml")),
                certificate,
                Duration.ZERO,
                false);
        Gateway gateway = Gateway.startWith(options, Optional.of("127.0.0.1"), vertx -> operator);
        opened.push(gateway);
        assertThat(gateway.awaitIds(Duration.ofSeconds(30))).isEmpty();
        return gateway;
    }

    private static void draw(int port, int count, OrderChecker history) {
        try (Connection connection = Connection.to(port)) {
            long startNs = System.nanoTime();
            long[] ids = connection
                    .send(requestAs(SHOP, "/v1/ids/tickets?count=" + count))
                    .read()
                    .ids();
            history.record(startNs, System.nanoTime(), ids[0], ids[count - 1]);
        }
    }

    private static X509Certificate certificateIn(GatewayOptions.TlsFiles files) throws Exception {
        return (X509Certificate) CertificateFactory.getInstance("X.509")
                .generateCertificate(new ByteArrayInputStream(Files.readAllBytes(files.certificate())));
    }
}

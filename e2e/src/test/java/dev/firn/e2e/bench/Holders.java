package dev.firn.e2e.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.type.TypeReference;
import dev.firn.e2e.harness.Cluster;
import dev.firn.e2e.harness.Waits;
import dev.firn.issuer.allocator.ClockHealth;
import dev.firn.issuer.allocator.IdAllocator;
import dev.firn.issuer.allocator.IssuerEnvironment;
import dev.firn.issuer.testing.MemoryCheckpointStore;
import dev.firn.model.Clock;
import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.WireFormat;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.SecureRandom;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.LongAdder;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** Simulated sidecars: the production {@link IdAllocator} of each, asking the real operator with a real pod's token. */
final class Holders {
    static final String OPERATOR_HOST = "firn-operator." + Cluster.OPERATOR_NAMESPACE + ".svc";

    private static final Duration POLL = Duration.ofMillis(20);
    private static final Duration REPLY_TIMEOUT = Duration.ofSeconds(10);
    private static final Duration ACQUIRE_TIMEOUT = Duration.ofMinutes(10);

    private record Simulated(IdAllocator allocator, String podToken) {}

    private final KubernetesSerialization json = new KubernetesSerialization();
    private final IssuerEnvironment node = new IssuerEnvironment(
            "bench", Clock.SYSTEM, new Random(), new SecureRandom(), () -> ClockHealth.unknown("simulated"));
    private final List<Simulated> holders = new ArrayList<>();
    private final Map<String, LongAdder> refusals = new ConcurrentHashMap<>();
    private final HttpClient http;
    private final Semaphore connections;

    Holders(KubernetesClient client, int maxConnections) throws GeneralSecurityException, IOException {
        String ca = client.secrets()
                .inNamespace(Cluster.OPERATOR_NAMESPACE)
                .withName("firn-ca")
                .require()
                .getData()
                .get("tls.crt");
        KeyStore authorities = KeyStore.getInstance(KeyStore.getDefaultType());
        authorities.load(null, null);
        authorities.setCertificateEntry(
                "ca",
                CertificateFactory.getInstance("X.509")
                        .generateCertificate(
                                new ByteArrayInputStream(Base64.getDecoder().decode(ca))));
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(authorities);
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(null, trust.getTrustManagers(), null);
        this.http = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .sslContext(tls)
                .executor(Executors.newFixedThreadPool(2))
                .build();
        this.connections = new Semaphore(maxConnections);
    }

    void add(ResourceKey resource, String podToken) {
        holders.add(new Simulated(new IdAllocator(resource, node, new MemoryCheckpointStore()), podToken));
    }

    /** Returns how long it took until each had a grant. */
    Duration acquire() {
        long startNs = System.nanoTime();
        List<Simulated> waiting = new ArrayList<>(holders);
        while (true) {
            waiting.forEach(this::poll);
            Waits.pass(POLL);
            waiting.removeIf(holder -> holder.allocator.status().holdings().isPresent());
            Duration taken = Duration.ofNanos(System.nanoTime() - startNs);
            if (waiting.isEmpty()) {
                return taken;
            }
            assertThat(taken).as("waiting, after the refusals %s", refusals).isLessThan(ACQUIRE_TIMEOUT);
        }
    }

    /** Lets each ask whenever its sidecar would. */
    void hold(Duration duration) {
        long endNs = System.nanoTime() + duration.toNanos();
        while (System.nanoTime() < endNs) {
            holders.forEach(this::poll);
            Waits.pass(POLL.multipliedBy(10));
        }
    }

    Map<String, LongAdder> refusals() {
        return refusals;
    }

    private void poll(Simulated holder) {
        if (connections.tryAcquire()) {
            holder.allocator.poll(0).ifPresentOrElse(exchange -> send(holder, exchange), connections::release);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A failure reaches the allocator as a refusal.
    private void send(Simulated holder, IdAllocator.Exchange exchange) {
        HttpRequest request = HttpRequest.newBuilder(
                        URI.create("https://" + OPERATOR_HOST + ":" + Cluster.GRANT_PORT + WireFormat.PATH))
                .timeout(REPLY_TIMEOUT)
                .header("Authorization", "Bearer " + holder.podToken)
                .POST(HttpRequest.BodyPublishers.ofString(json.asJson(WireFormat.write(exchange.request()))))
                .build();
        http.sendAsync(request, HttpResponse.BodyHandlers.ofByteArray())
                .thenApply(response -> WireFormat.readReply(json.unmarshal(
                        new ByteArrayInputStream(response.body()), new TypeReference<Map<String, Object>>() {})))
                .exceptionally(failure -> Reason.OperatorUnavailable.because(failure.getMessage()))
                .thenAccept(reply -> {
                    if (reply instanceof Refusal refusal) {
                        String cause = refusal.is(Reason.OperatorUnavailable) ? refusal.detail() : refusal.reason();
                        refusals.computeIfAbsent(cause, unseen -> new LongAdder())
                                .increment();
                    }
                    holder.allocator.accept(exchange, reply);
                    connections.release();
                });
    }
}

package dev.firn.operator.testing;

import dev.firn.crds.IdGenerator;
import dev.firn.crds.IdLedger;
import dev.firn.crds.SegmentPool;
import dev.firn.granter.store.Ledger;
import dev.firn.model.ResourceKey;
import dev.firn.operator.grant.PodAuthenticator;
import io.fabric8.kubernetes.api.model.authentication.TokenReviewBuilder;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.dsl.base.CustomResourceDefinitionContext;
import io.fabric8.kubernetes.client.server.mock.KubernetesCrudDispatcher;
import io.fabric8.mockwebserver.MockWebServer;
import io.fabric8.mockwebserver.http.Dispatcher;
import io.fabric8.mockwebserver.http.MockResponse;
import io.fabric8.mockwebserver.http.RecordedRequest;
import io.vertx.core.json.JsonObject;
import java.net.InetAddress;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;

/**
 * Stores objects and accepts any token. It serves where a real API server cannot: while an image is built, and in tests
 * that need a request to stall or fail on cue.
 */
public final class StandInApiServer implements AutoCloseable {
    private static final Logger REQUEST_LOG = Logger.getLogger("io.fabric8");

    private final MockWebServer server = new MockWebServer();
    private final KubernetesCrudDispatcher objects =
            new KubernetesCrudDispatcher(Stream.of(IdGenerator.class, SegmentPool.class, IdLedger.class)
                    .map(CustomResourceDefinitionContext::fromCustomResourceType)
                    .toList());
    private final List<String> statusPatches = new CopyOnWriteArrayList<>();
    private final KubernetesClient client;
    private volatile Function<String, Optional<MockResponse>> override = request -> Optional.empty();

    /** Each request's line goes to the observer first, which may hold it up. */
    public StandInApiServer(Consumer<String> observer) {
        REQUEST_LOG.setLevel(Level.SEVERE);
        server.useHttps();
        server.setDispatcher(new Dispatcher() {
            @Override
            public MockResponse dispatch(RecordedRequest request) {
                observer.accept(request.getRequestLine());
                return override.apply(request.getRequestLine())
                        .orElseGet(() -> answer(request))
                        .setHeader(
                                "Date", DateTimeFormatter.RFC_1123_DATE_TIME.format(ZonedDateTime.now(ZoneOffset.UTC)));
            }
        });
        server.start(InetAddress.getLoopbackAddress(), 0);
        client = new KubernetesClientBuilder()
                .withConfig(new ConfigBuilder(Config.empty())
                        .withMasterUrl(url())
                        .withCaCertFile(certificateFile())
                        .build())
                .build();
    }

    public KubernetesClient client() {
        return client;
    }

    /** From now on, a request whose line matches the pattern fails with this status code after the delay. */
    public void fail(String pattern, int code, Duration delay) {
        String status = new JsonObject()
                .put("kind", "Status")
                .put("apiVersion", "v1")
                .put("code", code)
                .put("message", "failed on cue")
                .encode();
        override = request -> request.matches(pattern)
                ? Optional.of(
                        new MockResponse().setResponseCode(code).setBody(status).setBodyDelay(delay))
                : Optional.empty();
    }

    public void stopFailing() {
        override = request -> Optional.empty();
    }

    /** Closes the port and every connection, as an outage does. */
    public void shutDown() {
        server.shutdown();
    }

    /** Stores an object as it is written, whether or not it fits a schema. */
    public void post(String path, String json) {
        client.raw(path, "POST", json);
    }

    /** Returns the bodies of the status patches so far, which are not stored. */
    public List<String> statusPatches() {
        return List.copyOf(statusPatches);
    }

    public Ledger ledger(ResourceKey resource) {
        return client.resources(IdLedger.class)
                .withName(resource.ledgerName())
                .require()
                .stored()
                .value();
    }

    String url() {
        return "https://localhost:" + server.getPort();
    }

    String certificateFile() {
        return server.getSelfSignedCertificate().certificatePath();
    }

    @Override
    public void close() {
        client.close();
        server.shutdown();
    }

    private MockResponse answer(RecordedRequest request) {
        if (request.getPath().endsWith("/tokenreviews")) {
            return new MockResponse()
                    .setResponseCode(201)
                    .setBody(client.getKubernetesSerialization()
                            .asJson(new TokenReviewBuilder()
                                    .withNewStatus()
                                    .withAuthenticated()
                                    .withAudiences(PodAuthenticator.AUDIENCE)
                                    .withNewUser()
                                    .withUsername("system:serviceaccount:shop:default")
                                    .addToExtra("authentication.kubernetes.io/pod-name", List.of("web"))
                                    .addToExtra(
                                            "authentication.kubernetes.io/pod-uid",
                                            List.of(UUID.randomUUID().toString()))
                                    .endUser()
                                    .endStatus()
                                    .build()));
        }
        // Statuses come by server-side apply, which the store beneath lacks.
        if (request.getPath().contains("/status")) {
            statusPatches.add(request.getUtf8Body());
            return objects.handleGet(request.getPath().replaceFirst("/status.*", ""));
        }
        return objects.dispatch(request);
    }
}

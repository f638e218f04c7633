package dev.firn.operator.testing;

import dev.firn.crds.IdGenerator;
import dev.firn.crds.IdLedger;
import dev.firn.crds.SegmentPool;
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
import java.net.InetAddress;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;

/** Stores objects and takes any token, for where no real API server can serve: building an image, and stalling on cue. */
public final class StandInApiServer implements AutoCloseable {
    private static final Logger REQUEST_LOG = Logger.getLogger("io.fabric8");

    private final MockWebServer server = new MockWebServer();
    private final KubernetesCrudDispatcher objects =
            new KubernetesCrudDispatcher(Stream.of(IdGenerator.class, SegmentPool.class, IdLedger.class)
                    .map(CustomResourceDefinitionContext::fromCustomResourceType)
                    .toList());
    private final KubernetesClient client;

    /** Each request's line goes to the observer first, which may hold it up. */
    public StandInApiServer(Consumer<String> observer) {
        REQUEST_LOG.setLevel(Level.SEVERE);
        server.useHttps();
        server.setDispatcher(new Dispatcher() {
            @Override
            public MockResponse dispatch(RecordedRequest request) {
                observer.accept(request.getRequestLine());
                return answer(request)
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
        return request.getPath().contains("/status")
                ? objects.handleGet(request.getPath().replaceFirst("/status.*", ""))
                : objects.dispatch(request);
    }
}

package dev.firn.e2e.bench;

import dev.firn.e2e.harness.Namespace;
import dev.firn.model.ResourceKey;
import dev.firn.model.settings.Kind;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.authentication.TokenRequestBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Objects for a measurement, in the default namespace of the cluster that {@link ClusterBench} started. */
final class Fixtures {
    static final String NAMESPACE = "default";

    private static final int THREADS = 16;

    final KubernetesClient client = new KubernetesClientBuilder().build();

    /** Calls the function for 0 to {@code count - 1}, several at a time. */
    static <T> List<T> inParallel(int count, IntFunction<T> call) {
        ExecutorService threads = Executors.newFixedThreadPool(THREADS);
        try {
            return IntStream.range(0, count)
                    .mapToObj(i -> CompletableFuture.supplyAsync(() -> call.apply(i), threads))
                    .toList()
                    .stream()
                    .map(CompletableFuture::join)
                    .toList();
        } finally {
            threads.shutdown();
        }
    }

    ResourceKey declare(Kind kind, String name, String spec) {
        client.resource("---\n" + Namespace.manifest(kind, name, spec))
                .inNamespace(NAMESPACE)
                .create();
        return new ResourceKey(NAMESPACE, name);
    }

    /** Returns the token of a new pod, which is never scheduled. */
    String podToken(String name) {
        Pod pod = client.resource(new PodBuilder()
                        .withNewMetadata()
                        .withNamespace(NAMESPACE)
                        .withName(name)
                        .endMetadata()
                        .withNewSpec()
                        .addNewSchedulingGate("firn.dev/never")
                        .addNewContainer()
                        .withName("app")
                        .withImage("none")
                        .endContainer()
                        .endSpec()
                        .build())
                .create();
        return client.serviceAccounts()
                .inNamespace(NAMESPACE)
                .withName("default")
                .tokenRequest(new TokenRequestBuilder()
                        .withNewSpec()
                        .withAudiences("firn.dev")
                        .withNewBoundObjectRef(
                                "v1", "Pod", name, pod.getMetadata().getUid())
                        .endSpec()
                        .build())
                .getStatus()
                .getToken();
    }

    /** How many requests for this kind of object the API server has answered, by its own metrics. */
    long requests(String resources, String verbs) {
        Pattern line = Pattern.compile("apiserver_request_total\\{.*,resource=\"(?:%s)\".*,verb=\"(?:%s)\".*} (\\S+)"
                .formatted(resources, verbs));
        return client.raw("/metrics")
                .lines()
                .map(line::matcher)
                .filter(Matcher::matches)
                .mapToLong(match -> (long) Double.parseDouble(match.group(1)))
                .sum();
    }
}

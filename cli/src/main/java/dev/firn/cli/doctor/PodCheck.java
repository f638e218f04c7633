package dev.firn.cli.doctor;

import com.fasterxml.jackson.databind.JsonNode;
import dev.firn.cli.cluster.ClusterInventory;
import dev.firn.cli.cluster.PodMode;
import dev.firn.granter.store.Stored;
import dev.firn.granter.store.WorkerLease;
import dev.firn.model.Bindings;
import dev.firn.model.KubernetesNames;
import dev.firn.model.ResourceKey;
import dev.firn.model.SidecarPorts;
import dev.firn.model.settings.Kind;
import dev.firn.model.settings.Ordering;
import dev.firn.model.settings.PoolSettings;
import dev.firn.model.settings.Settings;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.readiness.Readiness;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Checks the annotated pods: their specs, and the status that their sidecars and gateways report. */
record PodCheck(KubernetesClient client, Installation installation, Map<ResourceKey, Settings> settings) {
    /** The most running pods that one run looks into. Pods that are not ready come first. */
    static final int MAX_RUNNING_PODS = 200;

    private static final int PARALLEL_REQUESTS = 16;
    private static final int MAX_LOG_LINES = 500;
    private static final int MAX_LOG_BYTES = 1 << 20;
    private static final long SKEW_NOTICE_MS = 1_000;

    Stream<Finding> check(ClusterInventory inventory) {
        List<AnnotatedPod> pods = inventory.list(Pod.class).stream()
                .filter(pod -> pod.getMetadata().getAnnotations().containsKey(Bindings.ANNOTATION))
                .filter(pod -> pod.getMetadata().getDeletionTimestamp() == null
                        && !List.of("Succeeded", "Failed")
                                .contains(pod.getStatus().getPhase()))
                .sorted(Comparator.comparing(Readiness::isPodReady))
                .map(AnnotatedPod::new)
                .toList();
        List<AnnotatedPod> running = pods.stream()
                .filter(it ->
                        PodMode.of(it.pod()).isPresent() && it.pod().getStatus().getPodIP() != null)
                .toList();
        Stream<Finding> unasked = running.size() <= MAX_RUNNING_PODS
                ? Stream.empty()
                : Stream.of(Finding.warning(
                        "pods",
                        "Only %d of %d running pods were looked into.".formatted(MAX_RUNNING_PODS, running.size()),
                        "Narrow the check with -n."));
        EmbeddedPodCheck embedded = new EmbeddedPodCheck(
                this::log,
                running.stream().anyMatch(it -> it.isIn(PodMode.Embedded)) ? leasesOfGenerators(inventory) : Map.of(),
                Instant.now());
        ExecutorService threads = Executors.newFixedThreadPool(PARALLEL_REQUESTS);
        try {
            List<CompletableFuture<List<Finding>>> answers = running.stream()
                    .limit(MAX_RUNNING_PODS)
                    .map(pod -> CompletableFuture.supplyAsync(() -> checkRunning(pod, embedded), threads))
                    .toList();
            return Stream.of(
                    pods.stream().flatMap(pod -> Stream.concat(checkSpec(pod).stream(), checkOrdering(pod))),
                    answers.stream().flatMap(it -> it.join().stream()),
                    unasked)
                    .flatMap(it -> it)
                    .toList()
                    .stream();
        } finally {
            threads.shutdown();
        }
    }

    /** Returns the problems that a sidecar's status shows. */
    static List<Finding> checkStatus(String pod, String node, JsonNode status) {
        Set<Finding> findings = new LinkedHashSet<>();
        for (JsonNode name : status.path("names")) {
            if (name.has("problem")) {
                String reason = name.at("/problem/reason").asText();
                findings.add(Finding.problem(
                        pod,
                        reason + ": " + name.at("/problem/detail").asText(),
                        "See " + reason + " in the manual's troubleshooting page."));
            }
            long offsetMs = name.path("clockOffsetMs").asLong();
            if (Math.abs(offsetMs) > SKEW_NOTICE_MS) {
                findings.add(Finding.problem(
                        pod,
                        "Its clock is %d s %s the operator's."
                                .formatted(Math.round(Math.abs(offsetMs) / 1e3), offsetMs > 0 ? "ahead of" : "behind"),
                        fixClock(node)));
            }
        }
        if (status.at("/clock/health").asText().equals("Unsynchronized")) {
            findings.add(unsynchronized(node, ": " + status.at("/clock/detail").asText()));
        }
        return List.copyOf(findings);
    }

    static Finding unsynchronized(String node, String ending) {
        return Finding.warning("node " + node, "Its clock is not synchronized" + ending, fixClock(node));
    }

    private static String fixClock(String node) {
        return "Fix the time daemon of node " + node + ". IDs stay unique meanwhile.";
    }

    private Map<ResourceKey, List<Stored<WorkerLease>>> leasesOfGenerators(ClusterInventory inventory) {
        Map<ResourceKey, List<Stored<WorkerLease>>> leases = inventory.leases();
        return settings.entrySet().stream()
                .filter(it -> it.getValue().kind() == Kind.IdGenerator)
                .collect(Collectors.toMap(Map.Entry::getKey, it -> leases.getOrDefault(it.getKey(), List.of())));
    }

    private Optional<Finding> checkSpec(AnnotatedPod pod) {
        if (PodMode.of(pod.pod()).isEmpty()) {
            return Optional.of(
                    Finding.problem(
                            pod.subject(),
                            KubernetesNames.EMBEDDED_MODE.equals(pod.pod()
                                            .getMetadata()
                                            .getAnnotations()
                                            .get(KubernetesNames.MODE))
                                    ? "It is annotated, but was not set up for the embedded mode."
                                    : "It is annotated, but has no sidecar.",
                            "Put the annotation on the pod template, outside kube-system and the operator's namespace, and replace the pod."));
        }
        return pod.variable(KubernetesNames.SIDECAR_CA_VARIABLE)
                .filter(pem -> !installation.caPem().isEmpty() && !pem.equals(installation.caPem()))
                .map(pem -> Finding.problem(
                        pod.subject(), "It trusts a CA that the operator no longer has.", "Replace the pod."));
    }

    private Stream<Finding> checkOrdering(AnnotatedPod pod) {
        return pod.resources().stream()
                .filter(it -> !pod.isIn(PodMode.Gateway)
                        && settings.get(it) instanceof PoolSettings pool
                        && pool.ordering() == Ordering.Global)
                .map(pool -> Finding.problem(
                        pod.subject(),
                        "It lists %s, which has ordering: Global, and only a gateway issues such IDs.".formatted(pool),
                        "Draw from that pool through a gateway, and take it out of the annotation %s."
                                .formatted(Bindings.ANNOTATION)));
    }

    private List<Finding> checkRunning(AnnotatedPod pod, EmbeddedPodCheck embedded) {
        String node = pod.pod().getSpec().getNodeName();
        return switch (PodMode.of(pod.pod()).orElseThrow()) {
            case Embedded -> embedded.check(pod).stream().toList();
            case Gateway ->
                ask(
                        pod,
                        SidecarPorts.DEFAULT,
                        "metrics",
                        metrics -> new GatewayCheck(pod, metrics).findings(Instant.now()));
            case Sidecar ->
                ask(
                        pod,
                        pod.variable(KubernetesNames.SIDECAR_PORT_VARIABLE)
                                .map(Integer::parseInt)
                                .map(SidecarPorts::new)
                                .orElse(SidecarPorts.DEFAULT),
                        "status",
                        status -> checkStatus(
                                pod.subject(),
                                node,
                                client.getKubernetesSerialization().unmarshal(status, JsonNode.class)));
        };
    }

    /** Gets a page from the pod's status port, and checks it. */
    private List<Finding> ask(
            AnnotatedPod pod, SidecarPorts ports, String page, Function<String, List<Finding>> check) {
        try {
            String text = client.raw("/api/v1/namespaces/%s/pods/%s:%d/proxy/%s"
                    .formatted(pod.namespace(), pod.name(), ports.status(), page));
            return text == null ? List.of() : check.apply(text);
        } catch (KubernetesClientException unanswered) {
            return List.of(Finding.warning(
                    pod.subject(),
                    "Its %s could not be asked (HTTP %d)."
                            .formatted(pod.isIn(PodMode.Sidecar) ? "sidecar" : "gateway", unanswered.getCode()),
                    "%s Asking takes the right to get pods/proxy, and a path from the API server to port %d."
                            .formatted(pod.readLog(), ports.status())));
        }
    }

    /** Returns the end of the log. It is empty if the container has not started, or the user may not read it. */
    private String log(AnnotatedPod pod, String container) {
        try {
            String log = client.raw("/api/v1/namespaces/%s/pods/%s/log?container=%s&tailLines=%d&limitBytes=%d"
                    .formatted(pod.namespace(), pod.name(), container, MAX_LOG_LINES, MAX_LOG_BYTES));
            return log == null ? "" : log;
        } catch (KubernetesClientException unreadable) {
            return "";
        }
    }
}

package dev.firn.cli.doctor;

import com.fasterxml.jackson.databind.JsonNode;
import dev.firn.model.Bindings;
import dev.firn.model.KubernetesNames;
import dev.firn.model.SidecarPorts;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.readiness.Readiness;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;

/** Checks the annotated pods: their specs, and the status that their sidecars report. */
record PodCheck(KubernetesClient client, Installation installation) {
    /** The most sidecars that one run asks. Pods that are not ready come first. */
    static final int MAX_SIDECARS = 200;

    private static final int PARALLEL_REQUESTS = 16;
    private static final long SKEW_NOTICE_MS = 1_000;

    static Optional<Container> sidecar(Pod pod) {
        return pod.getSpec().getInitContainers().stream()
                .filter(it -> it.getName().equals(KubernetesNames.SIDECAR_CONTAINER))
                .findAny();
    }

    Stream<Finding> check(List<Pod> all) {
        List<Pod> pods = all.stream()
                .filter(pod -> pod.getMetadata().getAnnotations().containsKey(Bindings.ANNOTATION))
                .filter(pod -> pod.getMetadata().getDeletionTimestamp() == null
                        && !List.of("Succeeded", "Failed")
                                .contains(pod.getStatus().getPhase()))
                .sorted(Comparator.comparing(Readiness::isPodReady))
                .toList();
        List<Pod> running = pods.stream()
                .filter(pod -> sidecar(pod).isPresent() && pod.getStatus().getPodIP() != null)
                .toList();
        Stream<Finding> unasked = running.size() <= MAX_SIDECARS
                ? Stream.empty()
                : Stream.of(Finding.warning(
                        "pods",
                        "Only %d of %d sidecars were asked.".formatted(MAX_SIDECARS, running.size()),
                        "Narrow the check with -n."));
        ExecutorService threads = Executors.newFixedThreadPool(PARALLEL_REQUESTS);
        try {
            List<CompletableFuture<List<Finding>>> answers = running.stream()
                    .limit(MAX_SIDECARS)
                    .map(pod -> CompletableFuture.supplyAsync(() -> checkSidecar(pod), threads))
                    .toList();
            return Stream.of(
                    pods.stream().flatMap(pod -> checkSpec(pod).stream()),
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
        String fixClock = "Fix the time daemon of node " + node + ". IDs stay unique meanwhile.";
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
                        fixClock));
            }
        }
        if (status.at("/clock/health").asText().equals("Unsynchronized")) {
            findings.add(Finding.warning(
                    "node " + node,
                    "Its clock is not synchronized: "
                            + status.at("/clock/detail").asText(),
                    fixClock));
        }
        return List.copyOf(findings);
    }

    private Optional<Finding> checkSpec(Pod pod) {
        if (sidecar(pod).isEmpty()) {
            return Optional.of(
                    Finding.problem(
                            subject(pod),
                            "It is annotated, but has no sidecar.",
                            "Put the annotation on the pod template, outside kube-system and the operator's namespace, and replace the pod."));
        }
        return variable(pod, KubernetesNames.SIDECAR_CA_VARIABLE)
                .filter(pem -> !installation.caPem().isEmpty() && !pem.equals(installation.caPem()))
                .map(pem -> Finding.problem(
                        subject(pod), "Its sidecar trusts a CA that the operator no longer has.", "Replace the pod."));
    }

    private List<Finding> checkSidecar(Pod pod) {
        int port = variable(pod, KubernetesNames.SIDECAR_PORT_VARIABLE)
                .map(Integer::parseInt)
                .map(SidecarPorts::new)
                .orElse(SidecarPorts.DEFAULT)
                .status();
        try {
            String status = client.raw("/api/v1/namespaces/%s/pods/%s:%d/proxy/status"
                    .formatted(
                            pod.getMetadata().getNamespace(), pod.getMetadata().getName(), port));
            return status == null
                    ? List.of()
                    : checkStatus(
                            subject(pod),
                            pod.getSpec().getNodeName(),
                            client.getKubernetesSerialization().unmarshal(status, JsonNode.class));
        } catch (KubernetesClientException unanswered) {
            return List.of(Finding.warning(
                    subject(pod),
                    "Its sidecar could not be asked (HTTP %d).".formatted(unanswered.getCode()),
                    "Read: kubectl -n %s logs %s -c %s. Asking takes the right to get pods/proxy, and a path from the API server to port %d."
                            .formatted(
                                    pod.getMetadata().getNamespace(),
                                    pod.getMetadata().getName(),
                                    KubernetesNames.SIDECAR_CONTAINER,
                                    port)));
        }
    }

    private static Optional<String> variable(Pod pod, String name) {
        return sidecar(pod).stream()
                .flatMap(it -> it.getEnv().stream())
                .filter(it -> it.getName().equals(name))
                .map(EnvVar::getValue)
                .findAny();
    }

    private static String subject(Pod pod) {
        return "pod " + pod.getMetadata().getNamespace() + "/"
                + pod.getMetadata().getName();
    }
}

package dev.firn.cli.doctor;

import dev.firn.cli.cluster.PodMode;
import dev.firn.granter.store.Stored;
import dev.firn.granter.store.WorkerLease;
import dev.firn.model.ResourceKey;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.readiness.Readiness;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;

/**
 * Checks an embedded pod. It has no status port, so this goes by its Leases and, if the pod seems to be in trouble, by
 * its log.
 *
 * @param logs returns the log of a pod's container
 * @param generators the Leases of each generator that was read
 */
record EmbeddedPodCheck(
        BiFunction<AnnotatedPod, String, String> logs,
        Map<ResourceKey, List<Stored<WorkerLease>>> generators,
        Instant now) {
    /** The client's error names this artifact, in a form that no stack trace has. */
    private static final String ARTIFACT = "dev.firn:firn-embedded";

    private static final Duration TIME_TO_CONNECT = Duration.ofMinutes(2);

    Optional<Finding> check(AnnotatedPod pod) {
        Optional<ResourceKey> unheld = pod.resources().stream()
                .filter(it -> lacksWorkerId(pod.pod(), it))
                .findFirst();
        if (unheld.isEmpty() && Readiness.isPodReady(pod.pod())) {
            return Optional.empty();
        }
        return PodMode.holders(pod.pod()).stream()
                .map(Container::getName)
                .filter(container -> logs.apply(pod, container).contains(ARTIFACT))
                .findFirst()
                .map(container -> Finding.problem(
                        pod.subject(),
                        "It is in the embedded mode, and the log of its container %s asks for %s."
                                .formatted(container, ARTIFACT),
                        "Add that artifact to the application, or remove the annotation firn.dev/mode."))
                .or(() -> unheld.filter(it -> hasHadTimeToConnect(pod.pod()))
                        .map(generator -> Finding.warning(
                                pod.subject(),
                                "It is in the embedded mode, and holds no workerId of %s.".formatted(generator),
                                "%s Its application has not called Firn.connect() yet, lacks %s, or gets no grant."
                                        .formatted(pod.readLog(), ARTIFACT))));
    }

    private boolean lacksWorkerId(Pod pod, ResourceKey resource) {
        List<Stored<WorkerLease>> leases = generators.get(resource);
        return leases != null
                && leases.stream()
                        .flatMap(lease -> WorkerLease.liveHolder(lease, now.toEpochMilli()).stream())
                        .noneMatch(holder ->
                                holder.pod().uid().equals(pod.getMetadata().getUid()));
    }

    private boolean hasHadTimeToConnect(Pod pod) {
        return pod.getStatus().getContainerStatuses().stream()
                .map(ContainerStatus::getState)
                .filter(state -> state.getRunning() != null)
                .anyMatch(state -> Instant.parse(state.getRunning().getStartedAt())
                        .plus(TIME_TO_CONNECT)
                        .isBefore(now));
    }
}

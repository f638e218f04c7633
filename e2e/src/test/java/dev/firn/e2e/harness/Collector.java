package dev.firn.e2e.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** A pod that stores every answer that the workloads got. */
public record Collector(Namespace namespace, String name, String address) {
    public static Collector start(Namespace namespace) {
        return start(namespace, "collector", "");
    }

    /** Starts a collector on the given node, or on any node if the name is empty. */
    public static Collector start(Namespace namespace, String name, String node) {
        namespace.apply(Namespace.template("collector.yaml", Map.of("name", name, "node", node)));
        namespace.awaitReady(name);
        return new Collector(namespace, name, namespace.pod(name).getStatus().getPodIP());
    }

    /** Returns the labels of the answers so far, without downloading their bodies. */
    public List<Answer.Label> labels() {
        return namespace
                .exec(name, "ls /data/answers")
                .run()
                .lines()
                .map(Answer.Label::parse)
                .toList();
    }

    /** Waits until each ready pod has drawn new IDs under each name. */
    public void awaitFreshIds(Workload workload, List<String> names) {
        Set<Answer.Label> earlier = Set.copyOf(labels());
        Waits.until(workload.name() + " draws " + names, () -> {
            List<String> fresh = labels().stream()
                    .filter(label -> label.isSuccess() && !earlier.contains(label))
                    .map(label -> label.pod() + " " + label.name())
                    .toList();
            assertThat(fresh)
                    .isNotEmpty()
                    .containsAll(workload.readyPods().stream()
                            .flatMap(pod -> names.stream().map(drawn -> pod + " " + drawn))
                            .toList());
        });
    }

    public CollectedAnswers collect() {
        Path dir = Folders.create();
        try {
            Command pack = namespace.exec(name, "tar -c -C /data/answers .");
            Command.of("bash", "-o", "pipefail", "-c", "\"$@\" | tar -x -C \"$0\"", dir.toString())
                    .with(pack.words().toArray(String[]::new))
                    .withEnvironment(pack.environment())
                    .run();
            try (Stream<Path> files = Files.list(dir)) {
                return new CollectedAnswers(files.map(Answer::read).toList());
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        } finally {
            Folders.delete(dir);
        }
    }
}

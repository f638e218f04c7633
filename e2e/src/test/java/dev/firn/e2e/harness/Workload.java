package dev.firn.e2e.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.firn.e2e.programs.DrawingApplication;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import java.util.Map;

/** A Deployment whose pods draw a batch under each name every second, and send it to a {@link Collector}. */
public record Workload(Namespace namespace, String name) {
    /** What draws in each pod, and how it gets its IDs. */
    public record Program(String image, String script, Map<String, String> annotations) {
        public static Program withSidecar(List<String> names) {
            return new Program(Namespace.TOOLBOX, drawScript(), Map.of("firn.dev/ids", String.join(", ", names)));
        }

        /** Runs this many JVMs in one container, with these of Firn's artifacts. */
        public static Program embedded(List<String> names, int jvms, List<String> artifacts) {
            return new Program(
                    JavaToolbox.IMAGE,
                    "trap 'kill $(busybox pidof java); wait' TERM; "
                            + (JavaToolbox.command(DrawingApplication.class, artifacts) + " & ").repeat(jvms) + "wait",
                    Map.of("firn.dev/ids", String.join(", ", names), "firn.dev/mode", "embedded"));
        }

        public static Program callingGateway(String url, String key) {
            return new Program(
                    Namespace.TOOLBOX, "FIRN_URL=%s FIRN_KEY=%s\n%s".formatted(url, key, drawScript()), Map.of());
        }

        private static String drawScript() {
            return Namespace.template("draw.sh", Map.of());
        }
    }

    public static Workload deploy(
            Namespace namespace, String name, List<String> names, int batch, int replicas, Collector collector) {
        return deploy(namespace, name, Program.withSidecar(names), names, batch, replicas, collector);
    }

    public static Workload deploy(
            Namespace namespace,
            String name,
            Program program,
            List<String> names,
            int batch,
            int replicas,
            Collector collector) {
        if (program.image.equals(JavaToolbox.IMAGE)) {
            namespace.cluster().loadJavaToolbox();
        }
        namespace.apply(Namespace.template(
                "app.yaml",
                Map.of(
                        "name",
                        name,
                        "annotations",
                        new KubernetesSerialization().asJson(program.annotations),
                        "image",
                        program.image,
                        "names",
                        String.join(" ", names),
                        "batch",
                        batch,
                        "replicas",
                        replicas,
                        "collector",
                        collector.address(),
                        "script",
                        new TextNode(program.script))));
        return new Workload(namespace, name);
    }

    /** Returns the Deployment's pods, including those that are stopping. */
    public List<Pod> pods() {
        return namespace
                .cluster()
                .client()
                .pods()
                .inNamespace(namespace.name())
                .withLabel("app", name)
                .list()
                .getItems();
    }

    public List<String> readyPods() {
        return pods().stream()
                .filter(Namespace::isReady)
                .map(pod -> pod.getMetadata().getName())
                .toList();
    }

    public List<String> waitingPods() {
        return pods().stream()
                .filter(pod -> pod.getMetadata().getDeletionTimestamp() == null && !Namespace.isReady(pod))
                .map(pod -> pod.getMetadata().getName())
                .toList();
    }

    /** Waits until there are exactly {@code total} pods, of which {@code ready} are ready. */
    public void awaitPods(int total, int ready) {
        Waits.until("%s has %d of %d pods ready".formatted(name, ready, total), () -> {
            List<Pod> pods = pods();
            assertThat(pods).hasSize(total).allMatch(pod -> pod.getMetadata().getDeletionTimestamp() == null);
            assertThat(pods.stream().filter(Namespace::isReady).count()).isEqualTo(ready);
        });
    }

    public void scale(int replicas) {
        namespace
                .kubectl("scale", "deployment/" + name, "--replicas=" + replicas)
                .run();
        awaitPods(replicas, replicas);
    }

    public void roll() {
        int replicas = pods().size();
        namespace.kubectl("rollout", "restart", "deployment/" + name).run();
        namespace
                .kubectl("rollout", "status", "deployment/" + name, "--timeout=4m")
                .run();
        awaitPods(replicas, replicas);
    }

    public void signalJvms(String pod, String signal) {
        namespace.exec(pod, "kill -" + signal + " $(busybox pidof java)").run();
    }
}

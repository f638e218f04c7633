package dev.firn.e2e.outages;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.e2e.harness.Answer;
import dev.firn.e2e.harness.Cluster;
import dev.firn.e2e.harness.CollectedAnswers;
import dev.firn.e2e.harness.Collector;
import dev.firn.e2e.harness.Command;
import dev.firn.e2e.harness.LocalBackend;
import dev.firn.e2e.harness.Namespace;
import dev.firn.e2e.harness.Waits;
import dev.firn.e2e.harness.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Two nodes under load, with an operator replica on each. The second is cut off, drained, and lost. */
class NodesIT {
    private static final List<String> NAMES = List.of("orders", "tickets");
    private static final List<String> SINGLE = List.of("single");

    private Cluster cluster;
    private LocalBackend nodes;
    private Namespace shop;
    private Collector collector;
    private Workload steady;
    private final List<Answer> answers = new ArrayList<>();

    @Test
    void noIdRepeatsAndTheFirstNodesPodsFailNoRequest() {
        try (Cluster own = Cluster.withChartDefaults()) {
            cluster = own;
            nodes = cluster.node();
            shop = Namespace.create(cluster, "shop");
            shop.generator("orders", "{}");
            shop.pool("tickets", "{start: 1}");
            // One workerId and a short lease, so that it moves between the nodes as soon as it may.
            shop.generator("single", "{workers: {max: 0}, leaseDuration: 30s}");
            shop.startPools();
            collector = Collector.start(shop);
            steady = Workload.deploy(shop, "steady", NAMES, 2_000, 2, collector);
            steady.awaitPods(2, 2);

            cluster.addNode();
            moveAReplicaToTheSecondNode();
            partition();
            drain();
            loseTheNode();

            CollectedAnswers collected = collector.collect();
            assertThat(collected.failures())
                    .noneMatch(answer -> answer.label().pod().startsWith(steady.name()));
            answers.addAll(collected.answers());
            new CollectedAnswers(answers).assertUniqueAndRising();
        }
    }

    /** The cut-off pod runs on, and reports to a collector on its own node. */
    private void partition() {
        Collector remote = Collector.start(shop, "remote", LocalBackend.SECOND_NODE);
        List<String> all = Stream.concat(NAMES.stream(), SINGLE.stream()).toList();
        Workload cutOff = onTheSecondNode("cut-off", all, remote);
        nodes.whilePartitioned(() -> {
            awaitSecondNodeUnknown();
            Workload successor = Workload.deploy(shop, "successor", SINGLE, 2_000, 1, collector);
            successor.awaitPods(1, 1);
            collector.awaitFreshIds(successor, SINGLE);
            collector.awaitFreshIds(steady, NAMES);
            successor.scale(0);
        });
        cutOff.awaitPods(1, 1);
        remote.awaitFreshIds(cutOff, all);
        cutOff.scale(0);
        CollectedAnswers collected = remote.collect();
        // So young a pod has not yet grown its buffer of the pool, which may run out too.
        assertThat(collected.failures())
                .map(answer -> answer.label().name())
                .contains("single")
                .doesNotContain("orders");
        answers.addAll(collected.answers());
        shop.kubectl("delete", "pod/remote").run();
    }

    /** The flag is for the annotated pod, whose socket is in an emptyDir. The operator needs none. */
    private void drain() {
        Workload drained = onTheSecondNode("drained", SINGLE, collector);
        Command drain = cluster.kubectl("drain", LocalBackend.SECOND_NODE, "--timeout=4m");
        drain.with("--pod-selector=app.kubernetes.io/component=operator").run();
        drain.with("--delete-emptydir-data").run();
        drained.awaitPods(1, 1);
        collector.awaitFreshIds(drained, SINGLE);
        assertThat(collector.labels())
                .filteredOn(label -> label.pod().startsWith(drained.name()))
                .allMatch(Answer.Label::isSuccess);
        drained.scale(0);
        cluster.kubectl("uncordon", LocalBackend.SECOND_NODE).run();
    }

    /** The node comes back with its pod, which has the same UID and has lost its checkpoint. */
    private void loseTheNode() {
        moveAReplicaToTheSecondNode();
        Workload lost = onTheSecondNode("lost", NAMES, collector);
        nodes.killNode();
        awaitSecondNodeUnknown();
        steady.scale(3);
        collector.awaitFreshIds(steady, NAMES);
        cluster.addNode();
        lost.awaitPods(1, 1);
        collector.awaitFreshIds(lost, NAMES);
    }

    private Workload onTheSecondNode(String name, List<String> names, Collector itsCollector) {
        cluster.kubectl("cordon", LocalBackend.FIRST_NODE).run();
        Workload workload = Workload.deploy(shop, name, names, 2_000, 1, itsCollector);
        workload.awaitPods(1, 1);
        cluster.kubectl("uncordon", LocalBackend.FIRST_NODE).run();
        itsCollector.awaitFreshIds(workload, names);
        return workload;
    }

    /** The chart's own spreading puts the new replica there. */
    private void moveAReplicaToTheSecondNode() {
        cluster.awaitOperators(2);
        cluster.client().resource(cluster.operators().get(0)).delete();
        Waits.until(
                "each node has a replica",
                () -> assertThat(cluster.operators())
                        .allMatch(Namespace::isReady)
                        .map(pod -> pod.getSpec().getNodeName())
                        .containsExactlyInAnyOrder(LocalBackend.FIRST_NODE, LocalBackend.SECOND_NODE));
    }

    /** Until then, the Service sends half of all calls to the replica that is gone. */
    private void awaitSecondNodeUnknown() {
        cluster.kubectl("wait", "node/" + LocalBackend.SECOND_NODE, "--for=condition=Ready=Unknown", "--timeout=4m")
                .run();
    }
}

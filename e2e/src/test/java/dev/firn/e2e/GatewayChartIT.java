package dev.firn.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.e2e.harness.Cluster;
import dev.firn.e2e.harness.Command;
import dev.firn.e2e.harness.Namespace;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the chart firn-gateway makes of its values. It starts no pod. */
class GatewayChartIT {
    private static Namespace namespace;

    @BeforeAll
    static void createNamespace() {
        namespace = Namespace.create("gateway-chart");
    }

    @AfterAll
    static void deleteNamespace() {
        namespace.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            keys.secretName=                                     | nobody could draw
            kind=DaemonSet,autoscaling.enabled=true              | needs kind Deployment
            autoscaling.minReplicas=9                            | at most autoscaling.maxReplicas
            autoscaling.enabled=true,resources.requests.cpu=null | needs resources.requests.cpu
            service.httpPort=7412                                | must differ
            service.httpNodePort=30080                           | need service.type NodePort
            service.loadBalancerSourceRanges={10.0.0.0/8}        | needs service.type LoadBalancer
            anonymous.limits.rate=5                              | rate
            drainSeconds=26                                      | drainSeconds
            """)
    void refusesValuesThatCannotWork(String settings, String remedy) {
        Command.Result result = rendering("--set=ids={orders},keys.secretName=keys", "--set=" + settings)
                .attempt();

        assertThat(result.exitCode()).isOne();
        assertThat(result.err()).contains(remedy);
    }

    @Test
    void asksForIdsAndOpensNothingByDefault() {
        assertThat(rendering().attempt().err()).contains("ids is empty");
        assertThat(rendering("--set=ids={orders},keys.secretName=keys").run()).contains("chart-anonymous.yaml: \"{}\"");
    }

    @Test
    void kubernetesAcceptsEveryOptionalObject() {
        String objects = rendering(
                        "--set=ids={orders,*},anonymous.names={orders},tls.secretName=tls,autoscaling.enabled=true,networkPolicy.enabled=true",
                        "--set=service.type=LoadBalancer,service.httpPort=9999,service.redisPort=0,service.loadBalancerSourceRanges={10.0.0.0/8}")
                .run();

        Command.Result applied =
                namespace.applying(objects).with("--dry-run=server").attempt();

        assertThat(applied.err()).isEmpty();
        assertThat(applied.out())
                .contains(
                        "horizontalpodautoscaler", "poddisruptionbudget", "networkpolicy", "service/ids", "deployment");
        assertThat(objects).doesNotContain("  replicas:", "tcp-redis");
    }

    private static Command rendering(String... options) {
        Cluster cluster = namespace.cluster();
        return cluster.helm("template", "ids", cluster.release().gatewayChart(), "--namespace", namespace.name())
                .with(options);
    }
}

package dev.firn.cli.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.model.KubernetesNames;
import dev.firn.model.ResourceKey;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PoolHolderTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            shop    | a=shop/tickets,b=shop/tickets,c=shop/seats | Running   | a b
            billing | t=shop/tickets                             | Pending   | t
            shop    | *                                          | Running   | *
            billing | *                                          | Running   |
            billing | tickets=billing/tickets                    | Running   |
            shop    | tickets=shop/tickets                       | Succeeded |
            shop    | ,                                          | Running   |
            """)
    void aLivePodHoldsThePoolsThatItWasSetUpFor(String namespace, String ids, String phase, @Nullable String names) {
        Pod pod = new KubernetesSerialization()
                .unmarshal(
                        """
                metadata: {name: web, namespace: %s}
                spec: {nodeName: node, initContainers: [{name: %s, env: [{name: %s}, {name: FIRN_IDS, value: "%s"}]}]}
                status: {phase: %s}
                """.formatted(
                                        namespace,
                                        KubernetesNames.SIDECAR_CONTAINER,
                                        KubernetesNames.SIDECAR_CA_VARIABLE,
                                        ids,
                                        phase),
                        Pod.class);

        assertThat(PoolHolder.of(new ResourceKey("shop", "tickets"), pod)
                        .map(it -> String.join(" ", it.drawsAs()))
                        .orElse(null))
                .isEqualTo(names);
    }
}

package dev.firn.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.crds.FirnResource;
import dev.firn.crds.SegmentPool;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import org.junit.jupiter.api.Test;

class ClusterInventoryTest {
    @Test
    void aResourceIsFoundByAnAliasUnlessAnotherHasThatName() {
        FirnResource<?, ?> imported = pool("imported", "{aliases: [订单, orders]}");
        FirnResource<?, ?> orders = pool("orders", "{}");
        List<FirnResource<?, ?>> all = List.of(imported, orders);

        assertThat(ClusterInventory.named("订单", all)).containsExactly(imported);
        assertThat(ClusterInventory.named("orders", all)).containsExactly(orders);
        assertThat(ClusterInventory.named("Orders", all)).isEmpty();
    }

    private static SegmentPool pool(String name, String spec) {
        return new KubernetesSerialization()
                .unmarshal("metadata: {namespace: shop, name: %s}\nspec: %s".formatted(name, spec), SegmentPool.class);
    }
}

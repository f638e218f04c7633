package dev.firn.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.firn.e2e.harness.DrawnIds;
import dev.firn.e2e.harness.GatewayRelease;
import dev.firn.e2e.harness.Namespace;
import dev.firn.e2e.harness.TicketsExample;
import io.fabric8.kubernetes.api.model.Container;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SpringExampleIT {
    @AutoClose
    private final Namespace shop = Namespace.create("spring-example");

    private final DrawnIds drawn = new DrawnIds();

    @Test
    void oneImageRunsInAllThreeModesWithOnlyItsConfigurationChanged() throws IOException {
        shop.kubectl("apply", "-f", "examples/shop.yaml").run();
        TicketsExample service = TicketsExample.deploy(shop);
        assertThat(service.pod().getSpec().getInitContainers())
                .map(Container::getName)
                .containsExactly("firn");
        draw(service);
        assertHolder("tickets-", "Sidecar");

        service.switchTo("embedded");
        assertThat(service.pod().getSpec().getInitContainers()).isEmpty();
        draw(service);
        assertHolder("tickets-", "Embedded");
        assertThat(service.call("GET", "/actuator/metrics").toString()).contains("firn_ids_issued");

        GatewayRelease.install(shop, "orders,tickets", "replicas=1");
        service.switchTo("gateway");
        assertThat(service.pod().getMetadata().getLabels()).doesNotContainKey("firn.dev/injected");
        draw(service);
        assertHolder("gateway-", "Gateway");
        System.out.println(drawn.summary());
    }

    private void draw(TicketsExample service) {
        for (int i = 0; i < 5; i++) {
            JsonNode ticket = service.call("POST", "/tickets");
            drawn.add("orders", ticket.path("order").asText());
            drawn.add("tickets", ticket.path("number").asText());
        }
        assertThat(service.call("GET", "/actuator/health").path("status").asText())
                .isEqualTo("UP");
    }

    /** There must be only one, since the pod of the earlier mode has released its workerId. */
    private void assertHolder(String podPrefix, String mode) {
        assertThat(shop.firn("status", "orders").run().lines())
                .filteredOn(line -> line.contains(shop.name() + "/"))
                .singleElement()
                .asString()
                .contains("/" + podPrefix)
                .endsWith(mode);
    }
}

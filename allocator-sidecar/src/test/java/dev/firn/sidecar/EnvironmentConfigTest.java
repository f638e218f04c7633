package dev.firn.sidecar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.model.Bindings;
import dev.firn.model.SidecarPorts;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EnvironmentConfigTest {
    private final Map<String, String> variables = new HashMap<>(Map.of(
            "FIRN_IDS",
            "orders=shop/orders",
            "FIRN_OPERATOR_URL",
            "https://firn-operator.firn.svc:443",
            "FIRN_KEYS",
            "keys.yaml",
            "FIRN_RELAY_ADDRESS",
            "127.0.0.1"));
    private final EnvironmentConfig environment = new EnvironmentConfig(variables);

    @Test
    void hasDefaultsForAllButNamesAndAddresses() {
        assertThat(environment.sidecar())
                .isEqualTo(new SidecarOptions(
                        Bindings.parse("orders", "shop"),
                        Path.of("/var/run/firn"),
                        Path.of("/var/run/firn-checkpoint"),
                        Optional.of("127.0.0.1"),
                        "0.0.0.0",
                        new SidecarPorts(7410),
                        Optional.empty()));
        assertThat(environment.relay()).isEqualTo(new EnvironmentConfig.Relay("127.0.0.1", 7413, 323));
    }

    @ParameterizedTest
    @CsvSource({"192.0.2.1:7413,192.0.2.1", "2001:db8::1:7413,2001:db8::1", "[2001:db8::1]:7413,2001:db8::1"})
    void splitsTheRelayAtItsLastColon(String text, String host) {
        variables.put("FIRN_CHRONY_RELAY", text);

        assertThat(environment.sidecar().chronyRelay()).contains(InetSocketAddress.createUnresolved(host, 7413));
    }

    @ParameterizedTest
    @CsvSource({
        "FIRN_IDS,''",
        "FIRN_IDS,Shop/Orders",
        "FIRN_PORT,0",
        "FIRN_PORT,65534",
        "FIRN_PORT,http",
        "FIRN_SOCKETS_ONLY,yes",
        "FIRN_CHRONY_RELAY,192.0.2.1",
        "FIRN_CHRONY_RELAY,$(NODE_IP):7413",
        "FIRN_CHRONY_RELAY,192.0.2.1:",
        "FIRN_RELAY_ADDRESS,''",
        "FIRN_RELAY_ADDRESS,node",
        "FIRN_RELAY_PORT,-1",
        "FIRN_CHRONY_PORT,65536",
        "FIRN_KEYS,''",
        "FIRN_DRAIN_SECONDS,26",
        "FIRN_SHOW_NAMES,yes",
        "FIRN_OPERATOR_URL,''",
        "FIRN_OPERATOR_URL,http://operator",
        "FIRN_OPERATOR_URL,https://a b",
        "FIRN_OPERATOR_URL,https://operator/path",
        "FIRN_OPERATOR_CA,''",
        "FIRN_OPERATOR_CA,not a certificate"
    })
    void namesTheVariableThatIsWrong(String name, String value) {
        variables.put(name, value);

        assertThatThrownBy(() -> {
                    environment.sidecar();
                    environment.gateway();
                    environment.relay();
                    environment.operator();
                })
                .isInstanceOf(StartException.class)
                .hasMessageStartingWith(name + " is not ");
    }
}

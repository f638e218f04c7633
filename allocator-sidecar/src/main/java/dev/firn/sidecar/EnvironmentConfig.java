package dev.firn.sidecar;

import static dev.firn.issuer.pod.EnvironmentVariables.MAX_PORT;
import static dev.firn.issuer.pod.EnvironmentVariables.port;

import dev.firn.issuer.pod.EnvironmentVariables;
import dev.firn.issuer.pod.HolderVariables;
import dev.firn.issuer.pod.OperatorEndpoint;
import dev.firn.model.SidecarPorts;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Reads settings from environment variables. A bad one is a {@link StartException} that names it. */
final class EnvironmentConfig {

    /** A drain must end before the event loop's limit on a wait. */
    private static final int MAX_DRAIN_S = 25;

    record Relay(String address, int port, int chronyPort) {}

    private final EnvironmentVariables variables;
    private final HolderVariables holder;

    EnvironmentConfig(Map<String, String> values) {
        this.variables = new EnvironmentVariables(values, StartException::new);
        this.holder = new HolderVariables(variables);
    }

    SidecarOptions sidecar() {
        boolean socketsOnly = variables
                .optional("FIRN_SOCKETS_ONLY", EnvironmentVariables::flag)
                .orElse(false);
        return new SidecarOptions(
                holder.bindings(),
                variables.optional("FIRN_SOCKET_DIR", Path::of).orElse(Path.of("/var/run/firn")),
                holder.checkpointDir(),
                socketsOnly ? Optional.empty() : Optional.of("127.0.0.1"),
                "0.0.0.0",
                variables
                        .optional("FIRN_PORT", text -> new SidecarPorts(port(text, SidecarPorts.MAX_HTTP)))
                        .orElse(SidecarPorts.DEFAULT),
                holder.chronyRelay());
    }

    /** A gateway reads what the webhook sets as a sidecar does. */
    GatewayOptions gateway() {
        if (variables.optional("FIRN_IDS", Function.identity()).isEmpty()) {
            throw new StartException(
                    "FIRN_IDS is not set, so the webhook did not see this pod. Install the gateway outside kube-system and the operator's namespace, and run: firn doctor");
        }
        SidecarOptions pod = sidecar();
        return new GatewayOptions(
                pod.bindings(),
                pod.checkpointDir(),
                "0.0.0.0",
                pod.statusAddress(),
                pod.ports(),
                pod.chronyRelay(),
                Optional.of(variables.required("FIRN_KEYS", "the file or the folder that holds the keys", Path::of)),
                variables
                        .optional("FIRN_TLS_DIR", Path::of)
                        .map(dir -> new GatewayOptions.TlsFiles(dir.resolve("tls.crt"), dir.resolve("tls.key"))),
                variables
                        .optional("FIRN_DRAIN_SECONDS", EnvironmentConfig::drain)
                        .orElse(Duration.ofSeconds(5)),
                variables
                        .optional("FIRN_SHOW_NAMES", EnvironmentVariables::flag)
                        .orElse(false));
    }

    String podIp() {
        return variables.required(
                "FIRN_POD_IP", "the pod's IP address, where other replicas reach it", EnvironmentVariables::ipAddress);
    }

    OperatorEndpoint operator() {
        return holder.operator();
    }

    /** The sidecar's URL, as the webhook gives it to an application's container. */
    String sidecarUrl() {
        return variables
                .optional("FIRN_URL", Function.identity())
                .orElseThrow(() -> new StartException(
                        "FIRN_URL is not set, so the webhook did not see this pod. Run: firn doctor"));
    }

    Relay relay() {
        return new Relay(
                variables.required("FIRN_RELAY_ADDRESS", "the node's IP address", EnvironmentVariables::ipAddress),
                variables
                        .optional("FIRN_RELAY_PORT", text -> port(text, MAX_PORT))
                        .orElse(7413),
                variables
                        .optional("FIRN_CHRONY_PORT", text -> port(text, MAX_PORT))
                        .orElse(323));
    }

    private static Duration drain(String text) {
        EnvironmentVariables.require(
                text.matches("[0-9]{1,2}") && Integer.parseInt(text) <= MAX_DRAIN_S, text, "0 to " + MAX_DRAIN_S);
        return Duration.ofSeconds(Integer.parseInt(text));
    }
}

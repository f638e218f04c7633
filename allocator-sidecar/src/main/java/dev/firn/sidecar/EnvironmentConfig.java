package dev.firn.sidecar;

import static dev.firn.issuer.pod.EnvironmentVariables.MAX_PORT;
import static dev.firn.issuer.pod.EnvironmentVariables.port;

import dev.firn.issuer.pod.EnvironmentVariables;
import dev.firn.issuer.pod.HolderVariables;
import dev.firn.issuer.pod.OperatorEndpoint;
import dev.firn.model.SidecarPorts;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Reads settings from environment variables. A bad one is a {@link StartException} that names it. */
final class EnvironmentConfig {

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
}

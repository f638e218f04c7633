package dev.firn.issuer.pod;

import static dev.firn.issuer.pod.EnvironmentVariables.MAX_PORT;
import static dev.firn.issuer.pod.EnvironmentVariables.require;

import dev.firn.model.Bindings;
import dev.firn.model.Certificates;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.Optional;

/** The variables that a sidecar, a gateway and an embedded holder all have. */
public record HolderVariables(EnvironmentVariables variables) {
    public Bindings bindings() {
        return variables.required(
                "FIRN_IDS", "the names to serve, as in orders=shop/orders", text -> Bindings.parse(text, "default"));
    }

    public Path checkpointDir() {
        return variables.optional("FIRN_CHECKPOINT_DIR", Path::of).orElse(Path.of("/var/run/firn-checkpoint"));
    }

    public Optional<InetSocketAddress> chronyRelay() {
        return variables.optional("FIRN_CHRONY_RELAY", HolderVariables::hostAndPort);
    }

    public OperatorEndpoint operator() {
        return new OperatorEndpoint(
                variables.required("FIRN_OPERATOR_URL", "the operator's https URL", HolderVariables::httpsUrl),
                variables.required("FIRN_OPERATOR_CA", "the operator's CA certificate, in PEM", Certificates::trusting),
                variables.optional("FIRN_TOKEN_FILE", Path::of).orElse(Path.of("/var/run/secrets/firn.dev/token")));
    }

    /** Splits at the last colon, since Kubernetes writes a node's IPv6 address without brackets. */
    private static InetSocketAddress hostAndPort(String text) {
        int colon = text.lastIndexOf(':');
        require(colon > 0, text, "the node's IP address, a colon and a port");
        return InetSocketAddress.createUnresolved(
                EnvironmentVariables.ipAddress(text.substring(0, colon)),
                EnvironmentVariables.port(text.substring(colon + 1), MAX_PORT));
    }

    private static URI httpsUrl(String text) {
        URI url = URI.create(text);
        require(
                "https".equals(url.getScheme())
                        && url.getHost() != null
                        && url.getPort() != 0
                        && url.getPort() <= MAX_PORT
                        && url.getPath().matches("/?"),
                text,
                "https://HOST:PORT");
        return url;
    }
}

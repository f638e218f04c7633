package dev.firn.sidecar;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.model.Bindings;
import dev.firn.model.SidecarPorts;
import io.netty.util.NetUtil;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import javax.net.ssl.TrustManagerFactory;

/** Reads settings from environment variables. A bad one is a {@link StartException} that names it. */
final class EnvironmentConfig {
    private static final int MAX_PORT = 65_535;

    record Relay(String address, int port, int chronyPort) {}

    private final Map<String, String> variables;

    EnvironmentConfig(Map<String, String> variables) {
        this.variables = variables;
    }

    SidecarOptions sidecar() {
        boolean socketsOnly =
                optional("FIRN_SOCKETS_ONLY", EnvironmentConfig::flag).orElse(false);
        return new SidecarOptions(
                required(
                        "FIRN_IDS",
                        "the names to serve, as in orders=shop/orders",
                        text -> Bindings.parse(text, "default")),
                optional("FIRN_SOCKET_DIR", Path::of).orElse(Path.of("/var/run/firn")),
                optional("FIRN_CHECKPOINT_DIR", Path::of).orElse(Path.of("/var/run/firn-checkpoint")),
                socketsOnly ? Optional.empty() : Optional.of("127.0.0.1"),
                "0.0.0.0",
                optional("FIRN_PORT", text -> new SidecarPorts(port(text, SidecarPorts.MAX_HTTP)))
                        .orElse(SidecarPorts.DEFAULT),
                optional("FIRN_CHRONY_RELAY", EnvironmentConfig::hostAndPort));
    }

    HttpsGrantTransport.Target operator() {
        return new HttpsGrantTransport.Target(
                required("FIRN_OPERATOR_URL", "the operator's https URL", EnvironmentConfig::httpsUrl),
                required("FIRN_OPERATOR_CA", "the operator's CA certificate, in PEM", EnvironmentConfig::trust),
                optional("FIRN_TOKEN_FILE", Path::of).orElse(Path.of("/var/run/secrets/firn.dev/token")));
    }

    /** The sidecar's URL, as the webhook gives it to an application's container. */
    String sidecarUrl() {
        return optional("FIRN_URL", Function.identity())
                .orElseThrow(() -> new StartException(
                        "FIRN_URL is not set, so the webhook did not see this pod. Run: firn doctor"));
    }

    Relay relay() {
        return new Relay(
                required("FIRN_RELAY_ADDRESS", "the node's IP address", EnvironmentConfig::ipAddress),
                optional("FIRN_RELAY_PORT", text -> port(text, MAX_PORT)).orElse(7413),
                optional("FIRN_CHRONY_PORT", text -> port(text, MAX_PORT)).orElse(323));
    }

    private <T> T required(String name, String meaning, Function<String, T> parser) {
        return optional(name, parser)
                .orElseThrow(() -> new StartException(name + " is not set: set it to " + meaning + "."));
    }

    private <T> Optional<T> optional(String name, Function<String, T> parser) {
        try {
            return Optional.ofNullable(variables.get(name))
                    .map(String::strip)
                    .filter(text -> !text.isEmpty())
                    .map(parser);
        } catch (IllegalArgumentException bad) {
            throw new StartException(name + " is not valid: " + bad.getMessage() + ".", bad);
        }
    }

    private static boolean flag(String text) {
        require(text.equals("true") || text.equals("false"), text, "true or false");
        return text.equals("true");
    }

    private static int port(String text, int max) {
        int port = text.matches("[0-9]{1,5}") ? Integer.parseInt(text) : 0;
        require(port >= 1 && port <= max, text, "a port from 1 to " + max);
        return port;
    }

    private static String ipAddress(String text) {
        require(NetUtil.isValidIpV4Address(text) || NetUtil.isValidIpV6Address(text), text, "an IP address");
        return text.replaceAll("[\\[\\]]", "");
    }

    /** Splits at the last colon, since Kubernetes writes a node's IPv6 address without brackets. */
    private static InetSocketAddress hostAndPort(String text) {
        int colon = text.lastIndexOf(':');
        require(colon > 0, text, "the node's IP address, a colon and a port");
        return InetSocketAddress.createUnresolved(
                ipAddress(text.substring(0, colon)), port(text.substring(colon + 1), MAX_PORT));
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

    private static TrustManagerFactory trust(String pem) {
        try {
            KeyStore authorities = KeyStore.getInstance(KeyStore.getDefaultType());
            authorities.load(null, null);
            for (Certificate certificate : CertificateFactory.getInstance("X.509")
                    .generateCertificates(new ByteArrayInputStream(pem.getBytes(UTF_8)))) {
                authorities.setCertificateEntry("ca-" + authorities.size(), certificate);
            }
            if (authorities.size() == 0) {
                throw new GeneralSecurityException("no certificate");
            }
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(authorities);
            return trust;
        } catch (GeneralSecurityException | IOException unreadable) {
            throw new IllegalArgumentException(
                    "it must be one or more certificates in PEM (" + unreadable.getMessage() + ")", unreadable);
        }
    }

    private static void require(boolean valid, String text, String expected) {
        if (!valid) {
            throw new IllegalArgumentException("\"" + text + "\" must be " + expected);
        }
    }
}

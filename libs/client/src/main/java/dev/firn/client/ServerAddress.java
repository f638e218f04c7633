package dev.firn.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.firn.client.http.Address;
import dev.firn.client.http.Endpoint;
import dev.firn.model.Certificates;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Path;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;

/**
 * The sidecar or the gateway that a client draws from, and the key that it presents. Each factory names the faulty setting in a
 * {@link FirnConfigurationException}.
 */
record ServerAddress(Endpoint endpoint, Optional<GatewayKey> key) {
    private static final int MAX_URLS = 16;

    /** The longest path that the JDK fits into Linux's sockaddr_un. */
    private static final int MAX_SOCKET_PATH_BYTES = 106;

    private static final Pattern URL =
            Pattern.compile("http(s)?://([-\\w.]{1,253}|\\[[\\p{XDigit}:.]{2,45}])(?::([0-9]{1,5}))?/?");

    static ServerAddress ofSocket(String setting, String path) {
        if (path.isBlank() || path.indexOf('\0') >= 0 || path.getBytes(UTF_8).length > MAX_SOCKET_PATH_BYTES) {
            throw new FirnConfigurationException(
                    "%s is \"%s\". Give the path of the sidecar's socket, in 1 to %d bytes."
                            .formatted(setting, path, MAX_SOCKET_PATH_BYTES));
        }
        return new ServerAddress(
                new Endpoint(List.of(new Address.Unix(UnixDomainSocketAddress.of(path)))), Optional.empty());
    }

    /** Parses URLs that need no key, and whose certificates the JVM trusts. */
    static ServerAddress ofUrl(String setting, String urls) {
        return ofUrl(setting, urls, Optional.empty(), Optional.empty());
    }

    /** Parses one or more URLs, separated by commas. The error does not quote them, since they might hold a password. */
    static ServerAddress ofUrl(String setting, String urls, Optional<SSLContext> tls, Optional<GatewayKey> key) {
        List<Address> addresses = new ArrayList<>();
        for (String url : urls.split(",", MAX_URLS)) {
            Matcher parts = URL.matcher(url.strip());
            boolean isHttps = parts.matches() && parts.group(1) != null;
            int port =
                    parts.matches() ? Integer.parseInt(requireNonNullElse(parts.group(3), isHttps ? "443" : "80")) : 0;
            if (port < 1 || port > 65_535) {
                throw new FirnConfigurationException(
                        "%s is not of the form http://host:port or https://host:port. Give one such as http://127.0.0.1:7410, or up to %d with commas between."
                                .formatted(setting, MAX_URLS));
            }
            addresses.add(new Address.Tcp(
                    parts.group(2), port, isHttps ? tls.or(ServerAddress::defaultTls) : Optional.empty()));
        }
        return new ServerAddress(new Endpoint(addresses), key);
    }

    /** Reads the certificates to trust in place of the JVM's own. */
    static SSLContext tlsTrusting(String setting, String caFile) {
        try {
            return Endpoint.tlsTrusting(Certificates.trusting(SettingFile.read(Path.of(caFile))));
        } catch (IOException | IllegalArgumentException unusable) {
            throw new FirnConfigurationException(
                    "%s is \"%s\", which cannot be used (%s). Give a file with the gateway's CA certificate, in PEM."
                            .formatted(setting, caFile, unusable));
        }
    }

    @Override
    public String toString() {
        return endpoint.toString();
    }

    private static Optional<SSLContext> defaultTls() {
        try {
            return Optional.of(SSLContext.getDefault());
        } catch (NoSuchAlgorithmException unusable) {
            throw new FirnConfigurationException(
                    "The JVM's TLS settings cannot be used (%s). Correct them, or set FIRN_CA_FILE."
                            .formatted(unusable.getCause()));
        }
    }
}

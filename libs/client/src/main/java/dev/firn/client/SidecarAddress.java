package dev.firn.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.net.UnknownHostException;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The Unix socket or TCP address on which the sidecar listens. */
sealed interface SidecarAddress {
    SocketAddress resolve() throws UnknownHostException;

    record Unix(UnixDomainSocketAddress socket) implements SidecarAddress {
        @Override
        public SocketAddress resolve() {
            return socket;
        }

        @Override
        public String toString() {
            return socket.toString();
        }
    }

    record Tcp(String host, int port) implements SidecarAddress {
        @Override
        public SocketAddress resolve() throws UnknownHostException {
            return new InetSocketAddress(InetAddress.getByName(host), port);
        }

        @Override
        public String toString() {
            return "http://" + host + ":" + port;
        }
    }

    static SidecarAddress from(Map<String, String> environment) {
        String socket = environment.getOrDefault("FIRN_SOCKET", "");
        String url = environment.getOrDefault("FIRN_URL", "");
        if (!socket.isBlank()) {
            return ofSocket("FIRN_SOCKET", socket);
        }
        if (!url.isBlank()) {
            return ofUrl("FIRN_URL", url);
        }
        throw new FirnConfigurationException("Neither FIRN_SOCKET nor FIRN_URL is set. In a cluster, give the pod the"
                + " annotation firn.dev/ids. Elsewhere, run \"firn dev\" and set FIRN_URL=http://127.0.0.1:7410."
                + " In a unit test, use Firn.inMemory().");
    }

    static SidecarAddress ofSocket(String setting, String path) {
        int maxBytes = 106; // The longest path that the JDK fits into Linux's sockaddr_un.
        if (path.isBlank() || path.indexOf('\0') >= 0 || path.getBytes(UTF_8).length > maxBytes) {
            throw new FirnConfigurationException(
                    "%s is \"%s\". Give the path of the sidecar's socket, in 1 to %d bytes."
                            .formatted(setting, path, maxBytes));
        }
        return new Unix(UnixDomainSocketAddress.of(path));
    }

    /** Parses a URL. The error does not quote it, since it might hold a password. */
    static SidecarAddress ofUrl(String setting, String url) {
        Matcher parts = Pattern.compile("http://([-\\w.]{1,253}|\\[[\\p{XDigit}:.]{2,45}])(?::([0-9]{1,5}))?/?")
                .matcher(url);
        int port = parts.matches() ? Integer.parseInt(requireNonNullElse(parts.group(2), "80")) : 0;
        if (port < 1 || port > 65_535) {
            throw new FirnConfigurationException(
                    setting + " is not of the form http://host:port. Give one such as http://127.0.0.1:7410.");
        }
        return new Tcp(parts.group(1), port);
    }
}

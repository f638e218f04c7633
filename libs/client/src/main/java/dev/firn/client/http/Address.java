package dev.firn.client.http;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;

/** Where a server listens. */
public sealed interface Address {
    /** The value of the Host header. */
    String authority();

    /** Looks up each socket address that this one stands for. */
    List<SocketAddress> resolve() throws UnknownHostException;

    record Unix(UnixDomainSocketAddress socket) implements Address {
        @Override
        public String authority() {
            return "localhost";
        }

        @Override
        public List<SocketAddress> resolve() {
            return List.of(socket);
        }

        @Override
        public String toString() {
            return socket.toString();
        }
    }

    /**
     * A TCP port, with or without TLS.
     *
     * @param host a name, an IPv4 address, or an IPv6 address in brackets
     */
    record Tcp(String host, int port, Optional<SSLContext> tls) implements Address {
        @Override
        public String authority() {
            return host + ":" + port;
        }

        @Override
        public List<SocketAddress> resolve() throws UnknownHostException {
            return Stream.of(InetAddress.getAllByName(host))
                    .<SocketAddress>map(ip -> new InetSocketAddress(ip, port))
                    .toList();
        }

        @Override
        public String toString() {
            return (tls.isPresent() ? "https://" : "http://") + authority();
        }
    }
}

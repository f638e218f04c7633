package dev.firn.sidecar;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.firn.sidecar.net.EventLoop;
import dev.firn.sidecar.net.Server;
import io.vertx.core.Future;
import io.vertx.core.net.SocketAddress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionException;

/** Opens the ports and the sockets, and says what to do when one cannot be opened. */
final class Listeners {
    /** The longest socket path that the JDK takes on macOS. Linux takes 4 bytes more. */
    private static final int MAX_SOCKET_PATH_BYTES = 102;

    private final EventLoop loop;
    private final List<Server> servers = new ArrayList<>();

    Listeners(EventLoop loop) {
        this.loop = loop;
    }

    void onPort(String address, int port, Server.Starter server) {
        try {
            listen(SocketAddress.inetSocketAddress(port, address), server);
        } catch (CompletionException failure) {
            throw new StartException(
                    "Cannot listen on port %d of %s (%s). Stop what is using it, or choose another port or address."
                            .formatted(port, address, failure.getCause()),
                    failure);
        }
    }

    /** Replaces any file at that path, so the caller must hold the checkpoint folder's lock. */
    void onSocket(Path socket, Server.Starter server) {
        int pathBytes = socket.toString().getBytes(UTF_8).length;
        if (pathBytes > MAX_SOCKET_PATH_BYTES) {
            throw new StartException(
                    "The socket path %s is too long: %d bytes, where %d fit. Choose a folder with a shorter path."
                            .formatted(socket, pathBytes, MAX_SOCKET_PATH_BYTES));
        }
        try {
            Files.createDirectories(socket.toAbsolutePath().getParent());
            Files.deleteIfExists(socket);
            listen(SocketAddress.domainSocketAddress(socket.toString()), server);
            // The application may run under any UID. The folder decides who can reach the socket.
            Files.setPosixFilePermissions(socket, PosixFilePermissions.fromString("rw-rw-rw-"));
        } catch (IOException | CompletionException failure) {
            throw new StartException(
                    "Cannot create the socket %s (%s). Choose a folder that this user can write."
                            .formatted(socket, requireNonNullElse(failure.getCause(), failure)),
                    failure);
        }
    }

    void close() {
        loop.await(() -> Future.join(servers.stream().map(Server::stop).toList()));
    }

    private void listen(SocketAddress address, Server.Starter server) {
        servers.add(loop.await(() -> server.start(loop, address)));
    }
}

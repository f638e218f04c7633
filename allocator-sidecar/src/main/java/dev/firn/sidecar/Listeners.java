package dev.firn.sidecar;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.firn.sidecar.http.BoundedServer;
import dev.firn.sidecar.http.ConnectionLimit;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.SocketAddress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;

/** Opens the ports and the socket, and says what to do when one cannot be opened. */
final class Listeners {
    /** The most that the JDK takes on macOS. Linux takes 4 more. */
    private static final int MAX_SOCKET_PATH_BYTES = 102;

    /** How long replies that are being written get to finish. */
    private static final long SHUTDOWN_GRACE_MS = 1_000;

    private final EventLoop loop;
    private final List<HttpServer> servers = new ArrayList<>();

    Listeners(EventLoop loop) {
        this.loop = loop;
    }

    void onPort(String address, int port, ConnectionLimit limit, Handler<HttpServerRequest> api) {
        try {
            listen(SocketAddress.inetSocketAddress(port, address), limit, api);
        } catch (CompletionException failure) {
            throw new StartException(
                    "Cannot listen on port %d of %s (%s). Stop what is using it, or choose another port or address."
                            .formatted(port, address, failure.getCause()),
                    failure);
        }
    }

    /** Replaces any file at that path, so the caller must hold the checkpoint folder's lock. */
    void onSocket(Path socket, ConnectionLimit limit, Handler<HttpServerRequest> api) {
        int pathBytes = socket.toString().getBytes(UTF_8).length;
        if (pathBytes > MAX_SOCKET_PATH_BYTES) {
            throw new StartException(
                    "The socket path %s is too long: %d bytes, where %d fit. Choose a folder with a shorter path."
                            .formatted(socket, pathBytes, MAX_SOCKET_PATH_BYTES));
        }
        try {
            Files.createDirectories(socket.toAbsolutePath().getParent());
            Files.deleteIfExists(socket);
            listen(SocketAddress.domainSocketAddress(socket.toString()), limit, api);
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
        loop.await(() -> Future.join(servers.stream()
                .map(server -> server.shutdown(SHUTDOWN_GRACE_MS, TimeUnit.MILLISECONDS))
                .toList()));
    }

    private void listen(SocketAddress address, ConnectionLimit limit, Handler<HttpServerRequest> api) {
        servers.add(
                loop.await(() -> BoundedServer.create(loop.vertx(), limit, api).listen(address)));
    }
}

package dev.firn.sidecar;

import dev.firn.core.Bindings;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Optional;

/**
 * What a sidecar serves, and where.
 *
 * @param idAddress where to serve IDs over TCP, besides the sockets; empty for the sockets only
 * @param statusAddress where to serve probes and metrics, on the port after {@code port}
 * @param chronyRelay the source of clock health; empty to ask the kernel
 */
public record SidecarOptions(
        Bindings bindings,
        Path socketDir,
        Path checkpointDir,
        Optional<String> idAddress,
        String statusAddress,
        int port,
        Optional<InetSocketAddress> chronyRelay) {
    public static final int MAX_PORT = 65_533;

    public SidecarOptions {
        if (port < 1 || port > MAX_PORT) {
            throw new StartException("The port is %d: choose one from 1 to %d.".formatted(port, MAX_PORT));
        }
    }

    public Path socket() {
        return socketDir.resolve("firn.sock");
    }

    public Path redisSocket() {
        return socketDir.resolve("redis.sock");
    }

    public int redisPort() {
        return port + 2;
    }

    public int statusPort() {
        return port + 1;
    }
}

package dev.firn.sidecar;

import dev.firn.model.Bindings;
import dev.firn.model.SidecarPorts;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Optional;

/**
 * What a sidecar serves, and where.
 *
 * @param idAddress where to serve IDs over TCP, besides the sockets; empty for the sockets only
 * @param statusAddress where to serve probes and metrics
 * @param chronyRelay the source of clock health; empty to ask the kernel
 */
public record SidecarOptions(
        Bindings bindings,
        Path socketDir,
        Path checkpointDir,
        Optional<String> idAddress,
        String statusAddress,
        SidecarPorts ports,
        Optional<InetSocketAddress> chronyRelay) {

    public Path socket() {
        return socketDir.resolve("firn.sock");
    }

    public Path redisSocket() {
        return socketDir.resolve("redis.sock");
    }
}

package dev.firn.sidecar;

import dev.firn.model.Bindings;
import dev.firn.model.SidecarPorts;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/**
 * What a gateway serves, where, and to whom.
 *
 * @param idAddress where to serve IDs
 * @param statusAddress where to serve probes and metrics
 * @param chronyRelay the source of clock health; empty to ask the kernel
 * @param keys a file of keys, or a folder of them; empty to let anyone draw anything
 * @param drain how long it goes on serving after it is told to stop, while its Service learns of that
 * @param showsNames whether the status port, which asks for no key, may name resources
 */
public record GatewayOptions(
        Bindings bindings,
        Path checkpointDir,
        String idAddress,
        String statusAddress,
        SidecarPorts ports,
        Optional<InetSocketAddress> chronyRelay,
        Optional<Path> keys,
        Optional<TlsFiles> tls,
        Duration drain,
        boolean showsNames) {

    /** A certificate chain and its private key, in PEM. */
    public record TlsFiles(Path certificate, Path privateKey) {}
}

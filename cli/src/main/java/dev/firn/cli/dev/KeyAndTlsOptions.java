package dev.firn.cli.dev;

import dev.firn.cli.common.UserException;
import dev.firn.issuer.transport.GrantTransport;
import dev.firn.sidecar.Gateway;
import dev.firn.sidecar.GatewayOptions;
import dev.firn.sidecar.IdServer;
import dev.firn.sidecar.Sidecar;
import dev.firn.sidecar.SidecarOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that make {@code firn dev} a gateway, for callers on other machines. */
final class KeyAndTlsOptions {
    @Option(
            names = "--keys",
            paramLabel = "FILE",
            description =
                    "Serve only callers with these keys, as a gateway does, and open no sockets. Reloaded when it changes.")
    private @Nullable Path keys;

    @Option(
            names = "--tls-cert",
            paramLabel = "FILE",
            description =
                    "Speak only TLS, with this certificate chain in PEM, and open no sockets. Reloaded when it changes.")
    private @Nullable Path certificate;

    @Option(names = "--tls-key", paramLabel = "FILE", description = "The certificate's private key, in PEM.")
    private @Nullable Path privateKey;

    /** Throws {@link UserException} for options that do not go together. */
    void check() {
        if ((certificate == null) != (privateKey == null)) {
            throw new UserException("--tls-cert and --tls-key go together: give both, or neither");
        }
    }

    /** Starts a gateway if there are keys or TLS, and otherwise a sidecar. */
    IdServer start(SidecarOptions options, GrantTransport operator) {
        Optional<GatewayOptions.TlsFiles> tls = certificate == null || privateKey == null
                ? Optional.empty()
                : Optional.of(new GatewayOptions.TlsFiles(certificate, privateKey));
        if (keys == null && tls.isEmpty()) {
            return Sidecar.startAlone(options, operator);
        }
        // The status port shows every name and asks for no key, so it stays on this machine.
        return Gateway.start(
                new GatewayOptions(
                        options.bindings(),
                        options.checkpointDir(),
                        options.idAddress().orElseThrow(),
                        "127.0.0.1",
                        options.ports(),
                        options.chronyRelay(),
                        Optional.ofNullable(keys),
                        tls,
                        Duration.ZERO,
                        /* showsNames= */ true),
                operator);
    }

    /** The start of a command that draws an ID, up to the URL's host. */
    String curlPrefix() {
        return "curl " + (keys == null ? "" : "-H \"Authorization: Bearer $FIRN_KEY\" ")
                + (certificate == null ? "http://" : "https://");
    }
}

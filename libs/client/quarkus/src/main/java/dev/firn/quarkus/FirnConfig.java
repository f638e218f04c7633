package dev.firn.quarkus;

import io.smallrye.config.ConfigMapping;
import java.time.Duration;
import java.util.Optional;

/**
 * The client's settings. In a pod, Quarkus takes the socket and the URL from {@code FIRN_SOCKET} and {@code FIRN_URL}.
 * A misspelt property stops the application from starting.
 */
@ConfigMapping(prefix = "firn")
public interface FirnConfig {
    /** The sidecar's Unix socket. */
    Optional<String> socket();

    /** The URL of a sidecar or a gateway, used if there is no socket. */
    Optional<String> url();

    /** The key for a gateway. */
    Optional<String> key();

    /** A file that holds that key, and may change while the application runs. */
    Optional<String> keyFile();

    /** The PEM certificates to trust for {@code https}. */
    Optional<String> caFile();

    /** How long one call may wait for its ID. */
    Optional<Duration> timeout();
}

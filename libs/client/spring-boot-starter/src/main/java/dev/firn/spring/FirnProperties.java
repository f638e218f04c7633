package dev.firn.spring;

import dev.firn.client.Firn;
import dev.firn.client.FirnBuilder;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;

/**
 * The client's settings. In a pod, Spring binds the socket and the URL from {@code FIRN_SOCKET} and {@code FIRN_URL}. A
 * misspelt property stops the application from starting.
 *
 * @param socket the sidecar's Unix socket
 * @param url the sidecar's {@code http://host:port}, used if there is no socket
 * @param timeout how long one call may wait for its ID
 * @param json the settings that {@link FirnJsonAutoConfiguration} applies
 */
@ConfigurationProperties(prefix = "firn", ignoreUnknownFields = false)
record FirnProperties(
        @Nullable String socket,
        @Nullable String url,
        @Nullable Duration timeout,
        @Nullable Json json) {
    record Json(boolean longsAsStrings) {}

    Firn connect() {
        FirnBuilder builder = Firn.builder();
        if (socket != null && !socket.isBlank()) {
            builder.socket(Path.of(socket));
        } else if (url != null && !url.isBlank()) {
            builder.url(url);
        }
        if (timeout != null) {
            builder.timeout(timeout);
        }
        return builder.connect();
    }
}

package dev.firn.spring;

import dev.firn.client.Firn;
import dev.firn.client.FirnBuilder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;

/**
 * The client's settings. In a pod, Spring binds the socket and the URL from {@code FIRN_SOCKET} and {@code FIRN_URL}. A
 * misspelt property stops the application from starting.
 *
 * @param socket the sidecar's Unix socket
 * @param url the URL of a sidecar or a gateway, used if there is no socket
 * @param key the key for a gateway
 * @param keyFile a file that holds that key, and may change while the application runs
 * @param caFile the PEM certificates to trust for {@code https}
 * @param timeout how long one call may wait for its ID
 * @param json the settings that {@link FirnJsonAutoConfiguration} applies
 */
@ConfigurationProperties(prefix = "firn", ignoreUnknownFields = false)
record FirnProperties(
        @Nullable String socket,
        @Nullable String url,
        @Nullable String key,
        @Nullable String keyFile,
        @Nullable String caFile,
        @Nullable Duration timeout,
        @Nullable Json json) {
    record Json(boolean longsAsStrings) {}

    Firn connect() {
        FirnBuilder builder = Firn.builder();
        given(socket)
                .map(Path::of)
                .ifPresentOrElse(builder::socket, () -> given(url).ifPresent(builder::url));
        given(keyFile)
                .map(Path::of)
                .ifPresentOrElse(builder::keyFile, () -> given(key).ifPresent(builder::key));
        given(caFile).map(Path::of).ifPresent(builder::caFile);
        if (timeout != null) {
            builder.timeout(timeout);
        }
        return builder.connect();
    }

    /** Leaves the key out, so that no log can hold it. */
    @Override
    public String toString() {
        return "FirnProperties";
    }

    private static Optional<String> given(@Nullable String property) {
        return Optional.ofNullable(property).filter(text -> !text.isBlank());
    }
}

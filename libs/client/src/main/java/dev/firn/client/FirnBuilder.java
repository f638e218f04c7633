package dev.firn.client;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/** Builds a {@link Firn} client. Each method throws {@link FirnConfigurationException} if its setting is invalid. */
public final class FirnBuilder {
    /**
     * The default timeout. It outlasts a restart of the sidecar, which the kubelet delays by 10 seconds the first time.
     */
    public static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(15);

    private static final Duration MIN_TIMEOUT = Duration.ofMillis(1);
    private static final Duration MAX_TIMEOUT = Duration.ofMinutes(10);

    private final Map<String, String> environment;
    private Optional<SidecarAddress> address = Optional.empty();
    private Duration timeout = DEFAULT_TIMEOUT;

    FirnBuilder(Map<String, String> environment) {
        this.environment = environment;
    }

    /** Sets the sidecar's Unix socket. It replaces the environment's address, and any that was set before. */
    public FirnBuilder socket(Path socket) {
        address = Optional.of(SidecarAddress.ofSocket("socket", socket.toString()));
        return this;
    }

    /**
     * Sets the sidecar's {@code http://host:port}. It replaces the environment's address, and any that was set before.
     */
    public FirnBuilder url(String url) {
        address = Optional.of(SidecarAddress.ofUrl("url", url));
        return this;
    }

    /** Sets how long one call may wait for its ID, from 1 ms to 10 minutes. */
    public FirnBuilder timeout(Duration timeout) {
        if (timeout.compareTo(MIN_TIMEOUT) < 0 || timeout.compareTo(MAX_TIMEOUT) > 0) {
            throw new FirnConfigurationException("timeout is " + timeout + ". Give 1 ms to 10 minutes.");
        }
        this.timeout = timeout;
        return this;
    }

    /** Returns a new client, which the caller must close. The sidecar need not be up yet. */
    public Firn connect() {
        return new SidecarFirn(address.orElseGet(() -> SidecarAddress.from(environment)), timeout);
    }
}

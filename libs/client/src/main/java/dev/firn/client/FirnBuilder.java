package dev.firn.client;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/** The settings of a client. Its methods throw {@link FirnConfigurationException} at a bad one. */
public final class FirnBuilder {
    /** Outlasts a restart of the sidecar that the kubelet delays by its first back-off, of 10 seconds. */
    public static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(15);

    private static final Duration MIN_TIMEOUT = Duration.ofMillis(1);
    private static final Duration MAX_TIMEOUT = Duration.ofMinutes(10);

    private final Map<String, String> environment;
    private Optional<Address> address = Optional.empty();
    private Duration timeout = DEFAULT_TIMEOUT;

    FirnBuilder(Map<String, String> environment) {
        this.environment = environment;
    }

    /** The sidecar's Unix socket, in place of the environment's address or an earlier one. */
    public FirnBuilder socket(Path socket) {
        address = Optional.of(Address.ofSocket("socket", socket.toString()));
        return this;
    }

    /** The sidecar's {@code http://host:port}, in place of the environment's address or an earlier one. */
    public FirnBuilder url(String url) {
        address = Optional.of(Address.ofUrl("url", url));
        return this;
    }

    /** The longest that one call waits for its ID. */
    public FirnBuilder timeout(Duration timeout) {
        if (timeout.compareTo(MIN_TIMEOUT) < 0 || timeout.compareTo(MAX_TIMEOUT) > 0) {
            throw new FirnConfigurationException("timeout is " + timeout + ". Give 1 ms to 10 minutes.");
        }
        this.timeout = timeout;
        return this;
    }

    /** A new client, which the caller closes. The sidecar need not be up yet. */
    public Firn connect() {
        return new SidecarFirn(address.orElseGet(() -> Address.from(environment)), timeout);
    }
}

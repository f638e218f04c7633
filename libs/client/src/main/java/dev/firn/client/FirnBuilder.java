package dev.firn.client;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.SSLContext;

/** Builds a {@link Firn} client. Each method throws {@link FirnConfigurationException} if its setting is invalid. */
public final class FirnBuilder {
    /**
     * The default timeout. It outlasts a restart of the sidecar, which the kubelet delays by 10 seconds the first time.
     */
    public static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(15);

    private static final Duration MIN_TIMEOUT = Duration.ofMillis(1);
    private static final Duration MAX_TIMEOUT = Duration.ofMinutes(10);

    private final Map<String, String> environment;
    private Optional<ServerAddress> socket = Optional.empty();
    private Optional<String> url = Optional.empty();
    private Optional<GatewayKey> key = Optional.empty();
    private Optional<SSLContext> tls = Optional.empty();
    private Duration timeout = DEFAULT_TIMEOUT;

    FirnBuilder(Map<String, String> environment) {
        this.environment = environment;
    }

    /** Sets the sidecar's Unix socket. It replaces the environment's address, and any that was set before. */
    public FirnBuilder socket(Path path) {
        socket = Optional.of(ServerAddress.ofSocket("socket", path.toString()));
        url = Optional.empty();
        return this;
    }

    /**
     * Sets the {@code http://host:port} or {@code https://host:port} of a sidecar or a gateway. Several URLs of one
     * gateway may be given, with commas between. It replaces the environment's address, and any that was set before.
     */
    public FirnBuilder url(String urls) {
        // The URLs are checked now, and parsed again once the key and the CA are known.
        ServerAddress.ofUrl("url", urls);
        url = Optional.of(urls);
        socket = Optional.empty();
        return this;
    }

    /** Sets the key for a gateway. It replaces {@code FIRN_KEY} and {@code FIRN_KEY_FILE}. */
    public FirnBuilder key(String secret) {
        key = Optional.of(GatewayKey.of("key", secret));
        return this;
    }

    /** Works as {@link #key}, but reads the file for each request, so that the key can rotate with no restart. */
    public FirnBuilder keyFile(Path file) {
        key = Optional.of(GatewayKey.inFile("keyFile", file.toString()));
        return this;
    }

    /** Trusts the PEM certificates in this file for {@code https}, and not the JVM's own. It replaces {@code FIRN_CA_FILE}. */
    public FirnBuilder caFile(Path file) {
        tls = Optional.of(ServerAddress.tlsTrusting("caFile", file.toString()));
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

    /** Returns a new client, which the caller must close. The sidecar, gateway or operator need not be up yet. */
    public Firn connect() {
        return new BufferedFirn(address().<IdSource>map(HttpSource::new).orElseGet(this::embedded), timeout);
    }

    /** The server to draw from. What was set on this builder comes before the environment, and a socket before a URL. */
    Optional<ServerAddress> address() {
        return socket.or(() -> url.map(urls -> ofUrl("url", urls)))
                .or(() -> variable("FIRN_SOCKET").map(path -> ServerAddress.ofSocket("FIRN_SOCKET", path)))
                .or(() -> variable("FIRN_URL").map(urls -> ofUrl("FIRN_URL", urls)));
    }

    private ServerAddress ofUrl(String setting, String urls) {
        return ServerAddress.ofUrl(
                setting,
                urls,
                tls.or(() -> variable("FIRN_CA_FILE").map(file -> ServerAddress.tlsTrusting("FIRN_CA_FILE", file))),
                key.or(() -> variable("FIRN_KEY_FILE").map(file -> GatewayKey.inFile("FIRN_KEY_FILE", file)))
                        .or(() -> variable("FIRN_KEY").map(secret -> GatewayKey.of("FIRN_KEY", secret))));
    }

    private IdSource embedded() {
        if (!variable("FIRN_MODE").equals(Optional.of("embedded"))) {
            throw new FirnConfigurationException(
                    "Neither FIRN_SOCKET nor FIRN_URL is set. In a cluster, give the pod the"
                            + " annotation firn.dev/ids. Elsewhere, run \"firn dev\" and set FIRN_URL=http://127.0.0.1:7410."
                            + " In a unit test, use Firn.inMemory().");
        }
        return EmbeddedSource.open(environment);
    }

    private Optional<String> variable(String name) {
        return Optional.ofNullable(environment.get(name)).filter(value -> !value.isBlank());
    }
}

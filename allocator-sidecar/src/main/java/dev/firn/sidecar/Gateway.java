package dev.firn.sidecar;

import static java.lang.System.Logger.Level.INFO;

import dev.firn.issuer.transport.GrantTransport;
import dev.firn.model.Clock;
import dev.firn.model.SidecarPorts;
import dev.firn.sidecar.http.BoundedServer;
import dev.firn.sidecar.http.GatewayHttp;
import dev.firn.sidecar.http.GatewayStatusApi;
import dev.firn.sidecar.http.Metrics;
import dev.firn.sidecar.keys.Key;
import dev.firn.sidecar.keys.KeyRegistry;
import dev.firn.sidecar.keys.KeysFile;
import dev.firn.sidecar.net.BusyPoll;
import dev.firn.sidecar.net.ConnectionLimit;
import dev.firn.sidecar.net.ServerTls;
import dev.firn.sidecar.net.TlsIdentity;
import dev.firn.sidecar.redis.RedisServer;
import io.vertx.core.Vertx;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;

/** A running gateway, which serves callers on other machines by their keys. To the operator it is an ordinary holder. */
public final class Gateway extends IdServer {
    private static final System.Logger LOG = System.getLogger(Gateway.class.getName());
    private static final long KEY_UPKEEP_PERIOD_MS = 1_000;

    private final GatewayOptions options;
    private final ConnectionLimit callers =
            ConnectionLimit.forGateway(Runtime.getRuntime().maxMemory());
    private final Map<String, BooleanSupplier> reloadFailing = new TreeMap<>();
    private final KeyRegistry keys;
    private final Optional<ServerTls> tls;
    private final BusyPoll busyPoll;
    private final GatewayHttp http;
    private final GatewayStatusApi status;

    private Gateway(GatewayOptions options, Parts parts) {
        super(options.bindings(), options.checkpointDir(), options.chronyRelay(), parts);
        this.options = options;
        this.keys = new KeyRegistry(registry, callers, Clock.SYSTEM);
        options.keys().ifPresentOrElse(this::followKeys, () -> keys.replace(List.of(Key.openToAll())));
        this.tls = options.tls().map(this::followCertificate);
        this.busyPoll = BusyPoll.on(loop);
        this.http = new GatewayHttp(keys, newIdApi(), GatewayHttp.PeerApi.NONE, busyPoll);
        Metrics metrics = newMetrics(callers);
        this.status = new GatewayStatusApi(
                registry,
                metrics,
                keys,
                tls,
                reloadFailing,
                options.showsNames() ? Optional.of(newStatusApi(metrics)) : Optional.empty());
    }

    /**
     * Starts a gateway, and returns once it is listening, which may be before it has IDs.
     *
     * @throws StartException after undoing all that it began
     */
    public static Gateway start(GatewayOptions options, GrantTransport transport) {
        return startWith(options, vertx -> transport);
    }

    /** Starts with a transport that runs on the gateway's own event loop. */
    static Gateway startWith(GatewayOptions options, Function<Vertx, GrantTransport> transport) {
        return launch(options.checkpointDir(), transport, parts -> new Gateway(options, parts));
    }

    @Override
    void openListeners() {
        SidecarPorts ports = options.ports();
        listeners.onPort(options.idAddress(), ports.http(), http.starter(callers, tls));
        listeners.onPort(options.idAddress(), ports.redis(), RedisServer.gatewayStarter(callers, keys, tls, busyPoll));
        listeners.onPort(
                options.statusAddress(), ports.status(), BoundedServer.starter(ConnectionLimit.forNetwork(), status));
        loop.execute(() -> loop.vertx().setPeriodic(KEY_UPKEEP_PERIOD_MS, timer -> keys.upkeep()));
        LOG.log(
                INFO,
                "Serving %s on ports %d and %d of %s, %s TLS, to at most %d connections"
                        .formatted(
                                describeNames(),
                                ports.http(),
                                ports.redis(),
                                options.idAddress(),
                                tls.isPresent() ? "with" : "without",
                                callers.max()));
    }

    /** It issues until its connections have closed, so that no caller is refused for the stop. */
    @Override
    void stop() {
        LOG.log(INFO, "Draining for " + options.drain().toSeconds() + " s");
        loop.await(() -> {
            status.drain();
            http.drain();
            registry.prepareToStop();
            return loop.vertx().timer(Math.max(1, options.drain().toMillis()));
        });
        listeners.close();
        stopIssuing();
        tls.ifPresent(ServerTls::close);
    }

    private void followKeys(Path path) {
        ReloadedFiles<List<Key>> files = new ReloadedFiles<>("the keys", List.of(path), KeysFile::parse);
        keys.replace(files.load());
        watch("keys", files, keys::replace);
    }

    private ServerTls followCertificate(GatewayOptions.TlsFiles pem) {
        ReloadedFiles<TlsIdentity> files = new ReloadedFiles<>(
                "the certificate",
                List.of(pem.certificate(), pem.privateKey()),
                content -> TlsIdentity.fromPem(
                        loop.vertx(),
                        content.getOrDefault(pem.certificate(), new byte[0]),
                        content.getOrDefault(pem.privateKey(), new byte[0])));
        ServerTls serving = new ServerTls(files.load());
        watch("certificate", files, serving::replace);
        return serving;
    }

    private <T> void watch(String label, ReloadedFiles<T> files, Consumer<T> onChange) {
        reloadFailing.put(label, files::isFailing);
        loop.execute(() -> files.watch(loop.vertx(), onChange));
    }
}

package dev.firn.sidecar;

import static java.lang.System.Logger.Level.INFO;

import dev.firn.issuer.transport.GrantTransport;
import dev.firn.issuer.transport.PeerTransport;
import dev.firn.model.Clock;
import dev.firn.model.SidecarPorts;
import dev.firn.model.protocol.Reason;
import dev.firn.sidecar.http.BoundedServer;
import dev.firn.sidecar.http.GatewayHttp;
import dev.firn.sidecar.http.GatewayStatusApi;
import dev.firn.sidecar.http.HttpPeerTransport;
import dev.firn.sidecar.http.Metrics;
import dev.firn.sidecar.http.PeerApi;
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

    private Gateway(GatewayOptions options, Parts parts, PeerTransport peers, Optional<ServerTls> tls) {
        super(options.bindings(), options.checkpointDir(), options.chronyRelay(), parts, Optional.of(peers));
        this.options = options;
        this.keys = new KeyRegistry(registry, callers, loop, Clock.SYSTEM);
        options.keys().ifPresentOrElse(this::followKeys, () -> keys.replace(List.of(Key.openToAll())));
        this.tls = tls;
        this.busyPoll = BusyPoll.on(loop);
        this.http =
                new GatewayHttp(keys, newIdApi(), new PeerApi(registry, newBatchWriter(), callers.heap()), busyPoll);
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
     * Starts a gateway that has no other replica, and returns once it is listening, which may be before it has IDs.
     *
     * @throws StartException after undoing all that it began
     */
    public static Gateway start(GatewayOptions options, GrantTransport transport) {
        return startWith(options, Optional.empty(), vertx -> transport);
    }

    /** Starts with a transport that runs on the gateway's own event loop. Other replicas reach it at the IP address, if it has one. */
    static Gateway startWith(GatewayOptions options, Optional<String> ip, Function<Vertx, GrantTransport> transport) {
        return launch(options.checkpointDir(), transport, parts -> {
            Vertx vertx = parts.loop().vertx();
            Optional<ReloadedFiles<TlsIdentity>> certificate = options.tls().map(pem -> certificateFiles(vertx, pem));
            Optional<ServerTls> tls = certificate.map(files -> new ServerTls(files.load()));
            PeerTransport peers = ip.<PeerTransport>map(own ->
                            new HttpPeerTransport(vertx, own, options.ports().http(), tls))
                    .orElse(PeerTransport.ALONE);
            Gateway gateway = new Gateway(options, parts, peers, tls);
            certificate.ifPresent(files -> gateway.watch("certificate", files, tls.orElseThrow()::replace));
            return gateway;
        });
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

    /** A held request has found its queue by a name that may be about to mean another resource. */
    @Override
    void beforeRebind() {
        keys.refuseHeld(Reason.AwaitingGrant.because("The gateway's names have changed. Retry."));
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

    private static ReloadedFiles<TlsIdentity> certificateFiles(Vertx vertx, GatewayOptions.TlsFiles pem) {
        return new ReloadedFiles<>(
                "the certificate",
                List.of(pem.certificate(), pem.privateKey()),
                content -> TlsIdentity.fromPem(
                        vertx,
                        content.getOrDefault(pem.certificate(), new byte[0]),
                        content.getOrDefault(pem.privateKey(), new byte[0])));
    }

    private <T> void watch(String label, ReloadedFiles<T> files, Consumer<T> onChange) {
        reloadFailing.put(label, files::isFailing);
        loop.execute(() -> files.watch(loop.vertx(), onChange));
    }
}

package dev.firn.sidecar;

import static java.lang.System.Logger.Level.INFO;

import dev.firn.issuer.transport.GrantTransport;
import dev.firn.issuer.transport.PeerTransport;
import dev.firn.model.SidecarPorts;
import dev.firn.sidecar.access.Access;
import dev.firn.sidecar.access.PodAccess;
import dev.firn.sidecar.http.BoundedServer;
import dev.firn.sidecar.http.IdApi;
import dev.firn.sidecar.net.BusyPoll;
import dev.firn.sidecar.net.ConnectionLimit;
import dev.firn.sidecar.net.Server;
import dev.firn.sidecar.redis.RedisServer;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Optional;
import java.util.function.Function;

/** A running sidecar, which serves the containers of its own pod. */
public final class Sidecar extends IdServer {
    private static final System.Logger LOG = System.getLogger(Sidecar.class.getName());

    private final SidecarOptions options;

    private Sidecar(SidecarOptions options, Parts parts, Optional<PeerTransport> peers) {
        super(options.bindings(), options.checkpointDir(), options.chronyRelay(), parts, peers);
        this.options = options;
    }

    /**
     * Starts a sidecar, and returns once it is listening, which may be before it has IDs.
     *
     * @throws StartException after undoing all that it began
     */
    public static Sidecar start(SidecarOptions options, GrantTransport transport) {
        return startWith(options, vertx -> transport);
    }

    /** As {@link #start}, for the only holder that there can be. It serves a pool with {@code ordering: Global} too. */
    public static Sidecar startAlone(SidecarOptions options, GrantTransport transport) {
        return launch(
                options.checkpointDir(),
                vertx -> transport,
                parts -> new Sidecar(options, parts, Optional.of(PeerTransport.ALONE)));
    }

    /** Starts with a transport that runs on the sidecar's own event loop. */
    static Sidecar startWith(SidecarOptions options, Function<Vertx, GrantTransport> transport) {
        return launch(options.checkpointDir(), transport, parts -> new Sidecar(options, parts, Optional.empty()));
    }

    @Override
    void openListeners() {
        ConnectionLimit callers = ConnectionLimit.forCallers();
        Access access = new PodAccess(registry, callers.heap());
        IdApi ids = newIdApi();
        BusyPoll busyPoll = BusyPoll.on(loop);
        Server.Starter http = BoundedServer.starter(callers, request -> {
            ids.handle(request, access);
            busyPoll.afterReply();
        });
        Server.Starter redis = RedisServer.starter(callers, access, busyPoll, ConnectionLimit.MAX_UNREAD_MS);

        SidecarPorts ports = options.ports();
        options.idAddress().ifPresent(address -> {
            listeners.onPort(address, ports.http(), http);
            listeners.onPort(address, ports.redis(), redis);
        });
        listeners.onSocket(options.socket(), http);
        listeners.onSocket(options.redisSocket(), redis);
        // The status port opens after the others, since a resumed sidecar passes its startup probe at once.
        listeners.onPort(
                options.statusAddress(),
                ports.status(),
                BoundedServer.starter(ConnectionLimit.forNetwork(), newStatusApi(newMetrics(callers))));
        LOG.log(
                INFO,
                "Serving " + describeNames() + " on " + options.socket() + " and " + options.redisSocket()
                        + options.idAddress()
                                .map(address -> ", and on ports %d and %d of %s"
                                        .formatted(ports.http(), ports.redis(), address))
                                .orElse(""));
    }

    @Override
    void stop() throws IOException {
        stopIssuing();
        listeners.close();
        Files.deleteIfExists(options.socket());
        Files.deleteIfExists(options.redisSocket());
    }
}

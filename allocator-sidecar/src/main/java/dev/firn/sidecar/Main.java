package dev.firn.sidecar;

import dev.firn.issuer.transport.GrantTransport;
import dev.firn.model.Clock;
import dev.firn.sidecar.clock.ChronyClient;
import dev.firn.sidecar.clock.ChronyRelay;
import dev.firn.sidecar.http.BoundedServer;
import dev.firn.sidecar.log.Log;
import dev.firn.sidecar.net.ConnectionLimit;
import java.util.List;

/** The image's entry point: the sidecar or, by its argument, the {@code chrony-relay} or a {@code ping}. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        Log log = Log.toStandardError();
        try {
            Runnable stop = start(List.of(args), new EnvironmentConfig(System.getenv()), log);
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                stop.run();
                // SIGTERM is the normal way to end, and the JVM would report it as a failure.
                Runtime.getRuntime().halt(0);
            }));
        } catch (StartException failure) {
            log.warn("Cannot start. " + failure.getMessage());
            System.exit(1);
        }
    }

    /** Returns what stops it. */
    private static Runnable start(List<String> args, EnvironmentConfig environment, Log log) {
        if (args.isEmpty()) {
            SidecarOptions options = environment.sidecar();
            HttpsGrantTransport.Target operator = environment.operator();
            return Sidecar.start(
                            options,
                            vertx -> new HttpsGrantTransport(vertx, operator, GrantTransport.REPLY_TIMEOUT_MS),
                            log)::close;
        }
        if (args.equals(List.of("chrony-relay"))) {
            return startRelay(environment.relay(), log);
        }
        if (args.equals(List.of("ping"))) {
            System.exit(Ping.succeeds(environment.sidecarUrl(), log) ? 0 : 1);
        }
        throw new StartException("The arguments are " + args + ": give none for the sidecar, or chrony-relay or ping.");
    }

    private static Runnable startRelay(EnvironmentConfig.Relay settings, Log log) {
        EventLoop loop = new EventLoop(log);
        ChronyRelay relay = new ChronyRelay(loop.vertx(), new ChronyClient(settings.chronyPort()), Clock.SYSTEM);
        Listeners listeners = new Listeners(loop);
        listeners.onPort(
                settings.address(), settings.port(), BoundedServer.starter(ConnectionLimit.forNetwork(), relay));
        log.info("Relaying chronyd's tracking report on port %d of %s".formatted(settings.port(), settings.address()));
        return () -> {
            listeners.close();
            loop.close();
        };
    }
}

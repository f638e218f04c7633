package dev.firn.sidecar;

import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;

import dev.firn.issuer.pod.OperatorEndpoint;
import dev.firn.issuer.transport.GrantTransport;
import dev.firn.model.Clock;
import dev.firn.sidecar.clock.ChronyClient;
import dev.firn.sidecar.clock.ChronyRelay;
import dev.firn.sidecar.http.BoundedServer;
import dev.firn.sidecar.net.ConnectionLimit;
import dev.firn.sidecar.net.EventLoop;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The image's entry point: the sidecar or, by its argument, the {@code gateway}, the {@code chrony-relay} or a {@code ping}. */
public final class Main {
    private static final System.Logger LOG = System.getLogger(Main.class.getName());

    private Main() {}

    public static void main(String[] args) {

        try {
            Runnable stop = start(List.of(args), new EnvironmentConfig(System.getenv()));
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                stop.run();
                // SIGTERM is the normal way to end, and the JVM would report it as a failure.
                Runtime.getRuntime().halt(0);
            }));
        } catch (StartException failure) {
            LOG.log(WARNING, "Cannot start. " + failure.getMessage());
            System.exit(1);
        }
    }

    /** Starts what the arguments name, and returns the task that stops it. */
    private static Runnable start(List<String> args, EnvironmentConfig environment) {
        if (args.isEmpty()) {
            return Sidecar.startWith(environment.sidecar(), transportTo(environment.operator()))::close;
        }
        if (args.equals(List.of("gateway"))) {
            return Gateway.startWith(
                            environment.gateway(),
                            Optional.of(environment.podIp()),
                            transportTo(environment.operator()))::close;
        }
        if (args.equals(List.of("chrony-relay"))) {
            return startRelay(environment.relay());
        }
        if (args.equals(List.of("ping"))) {
            System.exit(Ping.succeeds(environment.sidecarUrl()) ? 0 : 1);
        }
        throw new StartException(
                "The arguments are " + args + ": give none for the sidecar, or gateway, chrony-relay or ping.");
    }

    private static Function<Vertx, GrantTransport> transportTo(OperatorEndpoint operator) {
        return vertx -> new HttpsGrantTransport(vertx, operator, GrantTransport.REPLY_TIMEOUT_MS);
    }

    private static Runnable startRelay(EnvironmentConfig.Relay settings) {
        EventLoop loop = new EventLoop();
        ChronyRelay relay = new ChronyRelay(loop.vertx(), new ChronyClient(settings.chronyPort()), Clock.SYSTEM);
        Listeners listeners = new Listeners(loop);
        listeners.onPort(
                settings.address(), settings.port(), BoundedServer.starter(ConnectionLimit.forNetwork(), relay));
        LOG.log(
                INFO,
                "Relaying chronyd's tracking report on port %d of %s".formatted(settings.port(), settings.address()));
        return () -> {
            listeners.close();
            loop.close();
        };
    }
}

package dev.firn.cli.dev;

import dev.firn.cli.common.UserException;
import dev.firn.manifests.Catalog;
import dev.firn.manifests.ManifestLoader;
import dev.firn.model.Bindings;
import dev.firn.model.Clock;
import dev.firn.model.PercentEscapes;
import dev.firn.model.SidecarPorts;
import dev.firn.sidecar.IdServer;
import dev.firn.sidecar.SidecarOptions;
import dev.firn.sidecar.StartException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "dev", description = "Serve IDs from manifests on this machine, with no cluster.")
public final class DevCommand implements Callable<Integer> {
    private static final Duration FIRST_GRANT_TIMEOUT = Duration.ofSeconds(5);

    /** The first grants are made one after another, and each waits for several writes to disk. */
    private static final Duration TIMEOUT_PER_RESOURCE = Duration.ofMillis(500);

    private static final int MAX_EXAMPLES = 8;

    @Option(
            names = {"-f", "--filename"},
            required = true,
            paramLabel = "FILE",
            description = "A YAML or JSON manifest, or a folder of them, reloaded when it changes. May be repeated.")
    private List<Path> files = new ArrayList<>();

    @Option(
            names = "--dir",
            paramLabel = "DIR",
            description =
                    "Keeps the record of what was issued, and the sockets. Never run both it and a copy. Default: ${DEFAULT-VALUE}.")
    private Path dir = Path.of(".firn");

    @Option(
            names = "--port",
            paramLabel = "N",
            description =
                    "Serves HTTP on N, probes and metrics on N+1, and the Redis protocol on N+2. Default: ${DEFAULT-VALUE}.")
    private int port = SidecarPorts.DEFAULT.http();

    @Option(
            names = "--bind",
            paramLabel = "ADDRESS",
            description = "The address to listen on. Default: ${DEFAULT-VALUE}.")
    private String address = "127.0.0.1";

    @Option(
            names = "--sql-host",
            paramLabel = "HOST:PORT",
            description = "A database that a pool's store.sql may connect to. May be repeated.")
    private List<String> sqlHosts = new ArrayList<>();

    @Option(
            names = "--recover",
            description = "If DIR was restored, skip all that can have been issued since, even where that is costly.")
    private boolean recover;

    @Option(
            names = "--above",
            paramLabel = "POOL=ID",
            description =
                    "If DIR was restored, go on above this ID, which must be at least the highest ever issued. For one start only. May be repeated.")
    private Map<String, Long> floors = new LinkedHashMap<>();

    @Mixin
    private KeyAndTlsOptions keysAndTls = new KeyAndTlsOptions();

    @Override
    public Integer call() throws InterruptedException {
        keysAndTls.check();
        if (port < 1 || port > SidecarPorts.MAX_HTTP) {
            throw new UserException("--port is " + port + ": use 1 to " + SidecarPorts.MAX_HTTP);
        }
        ManifestWatcher watcher = new ManifestWatcher(files);
        Catalog catalog = ManifestLoader.load(files);
        Bindings bindings = catalog.bindings();
        RecoveryOptions recoveryOptions = RecoveryOptions.of(recover, floors, bindings.byName());
        SealedCheckpoints checkpoints = new SealedCheckpoints(dir);
        // The store is never closed, so that the folder stays locked for as long as this process can issue IDs.
        FileStore store = FileStore.open(dir);
        LocalOperator operator = LocalOperator.start(
                store, checkpoints, catalog, sqlHosts, recoveryOptions, Clock.SYSTEM, DevCommand::notice);
        IdServer sidecar = startSidecar(bindings, checkpoints, operator);
        ManifestReloader reloader = new ManifestReloader(bindings, operator, sidecar, DevCommand::notice);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            reloader.stop();
            sidecar.close();
            checkpoints.seal();
        }));
        sidecar.awaitIds(FIRST_GRANT_TIMEOUT.plus(
                        TIMEOUT_PER_RESOURCE.multipliedBy(catalog.resources().size())))
                .ifPresent(refusal -> notice(refusal.detail()));

        String host = address.equals("0.0.0.0") ? "127.0.0.1" : address.contains(":") ? "[" + address + "]" : address;
        String examples = bindings.byName().keySet().stream()
                .limit(MAX_EXAMPLES)
                .map(name -> "  %s%s:%d/v1/ids/%s%n"
                        .formatted(keysAndTls.curlPrefix(), host, port, PercentEscapes.encode(name)))
                .collect(Collectors.joining());
        // One write, so that a script that waits for the first line also finds the examples.
        System.out.print(
                "Firn is serving IDs, with its state in %s. Ctrl-C stops it. Try:%n%s".formatted(dir, examples));
        reloader.run(watcher);
        return 0;
    }

    private static void notice(String message) {
        System.err.println("firn: " + message);
    }

    private IdServer startSidecar(Bindings bindings, SealedCheckpoints checkpoints, LocalOperator operator) {
        try {
            return keysAndTls.start(
                    new SidecarOptions(
                            bindings,
                            dir,
                            checkpoints.folder(),
                            Optional.of(address),
                            address,
                            new SidecarPorts(port),
                            Optional.empty()),
                    operator);
        } catch (StartException failure) {
            checkpoints.seal();
            throw new UserException(failure.getMessage());
        }
    }
}

package dev.firn.client.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs {@code firn dev} as a process. By default it serves the generators {@code orders} and {@code codes} (prefixed),
 * the pools {@code tickets} and {@code seats} (scrambled), which count from 1, and {@code last-ints}, a pool of the two
 * highest ints.
 */
public final class FirnDev implements AutoCloseable {
    private static final String MANIFESTS = """
            apiVersion: firn.dev/v1alpha1
            kind: IdGenerator
            metadata: {name: orders}
            ---
            apiVersion: firn.dev/v1alpha1
            kind: SegmentPool
            metadata: {name: tickets}
            spec: {start: 1, maxRate: 1000000000}
            ---
            apiVersion: firn.dev/v1alpha1
            kind: SegmentPool
            metadata: {name: last-ints}
            spec: {start: 2147483646, max: 2147483647}
            ---
            apiVersion: firn.dev/v1alpha1
            kind: IdGenerator
            metadata: {name: sharded}
            spec: {layout: {shardBits: 6}}
            ---
            apiVersion: firn.dev/v1alpha1
            kind: IdGenerator
            metadata: {name: codes}
            spec: {encoding: {format: Base32, prefix: c_}}
            ---
            apiVersion: firn.dev/v1alpha1
            kind: SegmentPool
            metadata: {name: receipts}
            spec:
              period: {unit: Year, timeZone: UTC, digits: 6}
              encoding: {template: "R/{yyyy}/{number}", checkCharacter: true}
            ---
            apiVersion: v1
            kind: Secret
            metadata: {name: firn}
            stringData: {seats: a key of enough length}
            ---
            apiVersion: firn.dev/v1alpha1
            kind: SegmentPool
            metadata: {name: seats}
            spec: {start: 1, encoding: {scramble: {secretRef: {name: firn, key: seats}, fingerprint: "sha256:08a12b5d33a86a06"}}}
            """;
    private static final Instant EPOCH = Instant.parse("2026-01-01T00:00:00Z");
    private static final int BITS_BELOW_TICK = 22;

    private final List<String> options;
    private final Path dir;
    private final int port = Machine.freePorts();
    private Process process;

    public FirnDev() throws IOException {
        this(MANIFESTS);
    }

    /** Serves these manifests instead of the default ones. Returns once the process serves IDs. */
    public FirnDev(String manifests, String... options) throws IOException {
        this.options = List.of(options);
        dir = Files.createTempDirectory("firn-dev");
        Files.writeString(dir.resolve("ids.yaml"), manifests);
        process = launch();
    }

    /** Returns the time that an ID of {@code orders} carries. */
    public static Instant timeOf(long id) {
        return EPOCH.plusMillis(id >> BITS_BELOW_TICK);
    }

    public Path socket() {
        return dir.resolve("state/firn.sock");
    }

    public String url() {
        return "http://127.0.0.1:" + port;
    }

    /** Ends the process with SIGKILL. */
    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    public void restart() throws IOException {
        kill();
        process = launch();
    }

    @Override
    public void close() throws IOException {
        kill();
        Machine.deleteTree(dir);
    }

    private Process launch() throws IOException {
        List<String> command = new ArrayList<>(List.of(Machine.java(), "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"));
        command.addAll(List.of("-jar", cliJar().toString(), "dev", "-f", "ids.yaml", "--dir", "state"));
        command.add("--port=" + port);
        command.addAll(options);
        return Machine.serve(command, dir, "Firn is serving");
    }

    private static Path cliJar() {
        return Machine.findInCheckout("cli/target/firn-cli.jar")
                .orElseThrow(() -> new IllegalStateException("firn-cli.jar is not built. Run mvn verify with -am."));
    }
}

package dev.firn.cli.dev;

import static dev.firn.cli.dev.DevFixtures.pool;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.firn.cli.dev.DevFixtures.RedisCaller;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The packaged {@code firn dev}, as a process. */
class DevIT {
    private static final Path SHOP = Path.of("../examples/shop.yaml");
    private static final String RECOVERED = "may have issued IDs that this folder does not show";
    private static final Duration TIMEOUT = Duration.ofSeconds(60);

    @TempDir
    private Path dir;

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final List<Process> processes = new ArrayList<>();
    private int port;

    private record Dev(Process process, Path log) {
        String output() throws IOException {
            return Files.readString(log);
        }

        Dev awaitServing() {
            awaitLine("  curl ");
            return this;
        }

        void awaitLine(String part) {
            await().atMost(TIMEOUT).untilAsserted(() -> assertThat(output()).contains(part));
        }

        String awaitFailure() throws Exception {
            assertThat(process.waitFor(TIMEOUT.toSeconds(), TimeUnit.SECONDS)).isTrue();
            assertThat(process.exitValue()).isEqualTo(1);
            return output();
        }

        void stop() throws InterruptedException {
            process.destroy();
            assertThat(process.waitFor(TIMEOUT.toSeconds(), TimeUnit.SECONDS)).isTrue();
        }
    }

    @BeforeEach
    void pickPorts() {
        port = DevFixtures.freePorts();
    }

    @AfterEach
    void killAll() {
        processes.forEach(process -> process.destroyForcibly().onExit().join());
    }

    @Test
    void servesATeamWithKeysAndTlsAndLeavesNoWayAroundThem() throws Exception {
        Path keys =
                Files.writeString(dir.resolve("keys.yaml"), "team: {secrets: [secret-of-the-team], names: [tickets]}");
        String certificate = dir.resolve("tls.crt").toString();
        String key = dir.resolve("tls.key").toString();
        shell("openssl req -x509 -nodes -newkey rsa:2048 -subj /CN=dev -addext subjectAltName=IP:127.0.0.1 -out "
                + certificate + " -keyout " + key);

        List<String> lines = start(SHOP, "--keys=" + keys, "--tls-cert=" + certificate, "--tls-key=" + key)
                .awaitServing()
                .output()
                .lines()
                .filter(line -> line.startsWith("  curl "))
                .toList();

        String trust = "export CURL_CA_BUNDLE=" + certificate;
        assertThat(shell(trust + " FIRN_KEY=secret-of-the-team;" + lines.get(1)))
                .isEqualTo("1");
        assertThat(shell(trust + " FIRN_KEY=secret-of-the-team;" + lines.get(0)))
                .contains("NameNotAllowed");
        assertThat(shell(trust + ";" + lines.get(1))).contains("InvalidKey");
        assertThat(dir.resolve("state/firn.sock")).doesNotExist();
        assertThat(start(SHOP, "--tls-cert=" + certificate).awaitFailure())
                .contains("--tls-cert and --tls-key go together");
    }

    @Test
    void printsCurlLinesThatWork() throws Exception {
        List<String> lines = start(SHOP)
                .awaitServing()
                .output()
                .lines()
                .filter(line -> line.startsWith("  curl "))
                .toList();
        assertThat(lines).hasSize(2);
        assertThat(shell(lines.get(0))).matches("[0-9]{17,19}");
        assertThat(shell(lines.get(1))).isEqualTo("1");
        assertThat(shell("curl --unix-socket " + dir.resolve("state/firn.sock") + " http://firn/v1/ids/tickets"))
                .isEqualTo("2");
        assertThat(shell("redis-cli -s " + dir.resolve("state/redis.sock") + " INCR tickets")
                        .strip())
                .isEqualTo("3");
        assertThat(shell("redis-cli -p " + (port + 2) + " INCR tickets").strip())
                .isEqualTo("4");
        for (String count : List.of("0", "-1", "100001", "ten", "1.5", "")) {
            assertThat(get("tickets?count=" + count).statusCode()).as(count).isEqualTo(400);
        }
    }

    @Test
    void repeatsNoIdWhenKilledUnderLoad() throws Exception {
        Map<String, Queue<long[]>> drawn =
                Map.of("orders", new ConcurrentLinkedQueue<>(), "tickets", new ConcurrentLinkedQueue<>());
        AtomicBoolean done = new AtomicBoolean();
        ExecutorService callers = Executors.newFixedThreadPool(2);
        List<CompletableFuture<Void>> load = drawn.entrySet().stream()
                .map(entry ->
                        CompletableFuture.runAsync(() -> drawUntil(done, entry.getKey(), entry.getValue()), callers))
                .toList();
        try {
            for (int life = 0; life < 4; life++) {
                Dev dev = start(SHOP).awaitServing();
                for (Queue<long[]> batches : drawn.values()) {
                    int before = batches.size();
                    await().atMost(TIMEOUT).until(() -> batches.size() > before + 100);
                }
                dev.process.destroyForcibly().waitFor();
                assertThat(dev.output()).doesNotContain(RECOVERED);
                if (life == 2) {
                    Files.write(
                            dir.resolve("state/checkpoint/default.tickets"),
                            new byte[] {1, 2, 3},
                            StandardOpenOption.WRITE);
                }
            }
        } finally {
            done.set(true);
            callers.shutdown();
        }
        load.forEach(CompletableFuture::join);
        drawn.forEach((name, batches) -> {
            long[] ids = batches.stream().flatMapToLong(LongStream::of).toArray();
            assertThat(IntStream.range(1, ids.length).filter(i -> ids[i] <= ids[i - 1]))
                    .as(name)
                    .isEmpty();
        });
    }

    @Test
    void continuesWithTheNextIdAfterACleanStop() throws Exception {
        Dev first = start(SHOP).awaitServing();
        assertThat(get("tickets").body()).isEqualTo("1");
        first.stop();
        start(SHOP).awaitServing();
        assertThat(get("tickets").body()).isEqualTo("2");
    }

    @Test
    void repeatsNoIdAfterABackupIsRestored() throws Exception {
        // A generator pauses for up to a tenth of its lease after so fresh a backup, so the lease is short.
        Path shop = Files.writeString(dir.resolve("shop.yaml"), """
                ---
                {apiVersion: firn.dev/v1alpha1, kind: IdGenerator, metadata: {name: orders}, spec: {leaseDuration: 30s}}
                ---
                {apiVersion: firn.dev/v1alpha1, kind: SegmentPool, metadata: {name: tickets}, spec: {start: 1}}
                """);
        start(shop).awaitServing().stop();
        shell("cd %s && cp -a state backup".formatted(dir));
        Dev second = start(shop).awaitServing();
        long ticket = last("tickets?count=5000");
        long order = last("orders");
        second.stop();
        shell("cd %s && cp -a backup/. state".formatted(dir));

        Dev restored = start(shop).awaitServing();
        assertThat(last("tickets")).isGreaterThan(ticket);
        await().atMost(TIMEOUT).until(() -> get("orders").statusCode() == 200);
        assertThat(last("orders")).isGreaterThan(order);
        assertThat(restored.output()).contains("tickets " + RECOVERED, "orders " + RECOVERED);
    }

    @Test
    void aRestoredPoolThatCannotAffordTheSkipWaitsForAFloor() throws Exception {
        Path small = Files.writeString(
                dir.resolve("small.yaml"),
                Files.readString(SHOP).replace("start: 1", "start: 1\n  max: 99999999\n  maxRate: 10000"));
        start(small).awaitServing().stop();
        shell("cd %s && tar -cf backup.tar state && rm -r state && tar -xf backup.tar".formatted(dir));

        assertThat(start(small).awaitFailure()).contains("% of the IDs left", "--recover", "--above tickets=ID");
        assertThat(start(small, "--above=tikets=7000").awaitFailure()).contains("\"tikets\", which no manifest");
        start(small, "--above=tickets=7000").awaitServing();
        assertThat(last("tickets")).isEqualTo(7001);
    }

    /** The fixture's checkpoints are from another boot, so the pool goes on from its ledger's counter. */
    @Test
    void servesAFolderInFormatOneWithNoRecovery() throws Exception {
        shell("cp -r src/test/resources/format-1/folder " + dir.resolve("state"));
        Dev dev = start(SHOP).awaitServing();
        assertThat(last("tickets")).isEqualTo(1001);
        assertThat(last("orders")).isGreaterThan(132629907766264274L);
        assertThat(dev.output()).doesNotContain(RECOVERED);
    }

    @Test
    void refusesASecondProcessOnTheSameFolder() throws Exception {
        start(SHOP).awaitServing();
        assertThat(start(SHOP).awaitFailure()).contains("is in use by another firn dev", "--dir");
        assertThat(shell("curl --unix-socket " + dir.resolve("state/firn.sock") + " http://firn/v1/ids/tickets"))
                .isEqualTo("1");
    }

    @Test
    void refusesABadManifestAndCreatesNothing() throws Exception {
        Path bad = Files.writeString(
                dir.resolve("bad.yaml"), Files.readString(SHOP).replace("start:", "strat:"));
        assertThat(start(bad).awaitFailure()).contains(bad + ": SegmentPool tickets: spec.strat is not a known field");
        assertThat(dir.resolve("state")).doesNotExist();
    }

    @Test
    void refusesAChangedLayoutAndChangesNothing() throws Exception {
        start(SHOP).awaitServing().stop();
        Path ledger = dir.resolve("state/ledgers/default.orders.json");
        String before = Files.readString(ledger);
        Path changed = Files.writeString(
                dir.resolve("changed.yaml"),
                Files.readString(SHOP).replace("name: orders", "name: orders\nspec: {layout: {workerBits: 9}}"));
        assertThat(start(changed).awaitFailure())
                .contains(changed + ": IdGenerator orders: spec.layout.workerBits is 9, but was 10", "change it back");
        assertThat(ledger).hasContent(before);
    }

    @Test
    void reloadsItsManifestsUnderAnOpenConnection() throws Exception {
        Path file = Files.writeString(dir.resolve("ids.yaml"), pool("old", "{start: 1, aliases: [tag]}"));
        Dev dev = start(file).awaitServing();
        try (RedisCaller redis = new RedisCaller(dir.resolve("state/redis.sock"))) {
            assertThat(redis.incr("tag")).isEqualTo(":1");

            // The alias moves to a new pool, which continues above all that the old one was granted.
            Files.writeString(file, pool("old", "{start: 1}") + pool("new", "{start: 1, aliases: [tag]}"));
            dev.awaitLine("reloaded the manifests. Resources: 2. Names: 3.");
            long moved = Long.parseLong(redis.incr("tag").substring(1));
            assertThat(last("new")).isEqualTo(moved + 1);
            assertThat(last("old")).isEqualTo(2).isLessThan(moved);

            Files.writeString(file, pool("new", "{start: 1, encoding: {prefix: t_}}"));
            dev.awaitLine("not reloaded, so the earlier manifests stay in force: " + file + ": SegmentPool new");
            assertThat(redis.incr("tag")).isEqualTo(":" + (moved + 2));

            Files.writeString(file, pool("old", "{start: 5000000}"));
            dev.awaitLine("reloaded the manifests. Resources: 1. Names: 1.");
            assertThat(redis.incr("tag")).contains("UnknownName");
            assertThat(get("new").statusCode()).isEqualTo(404);
            assertThat(last("old")).isEqualTo(5_000_000);
        }
        assertThat(dev.output()).containsOnlyOnce("not reloaded");
    }

    private Dev start(Path manifest, String... options) throws IOException {
        Path log = dir.resolve("log-" + processes.size());
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-jar",
                "target/firn-cli.jar",
                "dev",
                "--filename=" + manifest,
                "--dir=" + dir.resolve("state"),
                "--port=" + port));
        command.addAll(List.of(options));
        Process process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        processes.add(process);
        return new Dev(process, log);
    }

    private void drawUntil(AtomicBoolean done, String name, Queue<long[]> batches) {
        while (!done.get()) {
            try {
                HttpResponse<String> response = get(name + "?count=500");
                if (response.statusCode() == 200) {
                    batches.add(
                            response.body().lines().mapToLong(Long::parseLong).toArray());
                }
            } catch (IOException | InterruptedException down) {
                LockSupport.parkNanos(20_000_000);
            }
        }
    }

    private long last(String nameAndQuery) throws IOException, InterruptedException {
        HttpResponse<String> response = get(nameAndQuery);
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return response.body().lines().mapToLong(Long::parseLong).max().orElseThrow();
    }

    private HttpResponse<String> get(String nameAndQuery) throws IOException, InterruptedException {
        URI uri = URI.create("http://127.0.0.1:" + port + "/v1/ids/" + nameAndQuery);
        return http.send(HttpRequest.newBuilder(uri).timeout(TIMEOUT).build(), HttpResponse.BodyHandlers.ofString());
    }

    private static String shell(String command) throws IOException {
        Process process = new ProcessBuilder("sh", "-c", command)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        return new String(process.getInputStream().readAllBytes(), UTF_8);
    }
}

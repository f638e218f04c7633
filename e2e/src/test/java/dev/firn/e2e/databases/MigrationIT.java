package dev.firn.e2e.databases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.client.testing.Database;
import dev.firn.client.testing.FirnDev;
import dev.firn.client.testing.Machine;
import dev.firn.client.testing.MariaDb;
import dev.firn.client.testing.MySql;
import dev.firn.client.testing.Postgres;
import dev.firn.e2e.harness.Command;
import dev.firn.e2e.harness.Namespace;
import dev.firn.e2e.harness.Waits;
import dev.firn.model.PercentEscapes;
import dev.firn.model.settings.Kind;
import dev.firn.model.testing.Tags;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Leaf's table on real MariaDB, PostgreSQL and MySQL: imported, and shared with {@code firn dev}. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class MigrationIT {
    private static final String SECRET =
            "---\n{apiVersion: v1, kind: Secret, metadata: {name: firn}, stringData: {username: firn, password: '"
                    + Database.PASSWORD + "'}}\n";

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final List<Database> databases = new ArrayList<>();

    @BeforeAll
    void start() throws Exception {
        // It takes as long as the other two together.
        FutureTask<Database> mySql = new FutureTask<>(MySql::new);
        new Thread(mySql).start();
        databases.add(new MariaDb());
        databases.add(new Postgres());
        databases.add(mySql.get());
        for (Database database : databases) {
            LeafTable.create(database);
        }
    }

    @AfterAll
    void stop() throws Exception {
        for (Database database : databases) {
            database.close();
        }
    }

    List<Database> databases() {
        return databases;
    }

    List<Database> oneForEachDriver() {
        return databases.subList(1, 3);
    }

    @Test
    @Order(1)
    void everyWayToReadTheTableGivesTheSameManifestsWhichAreServed(@TempDir Path dir) throws Exception {
        Database mariaDb = databases.get(0);
        Database postgres = databases.get(1);
        MySql mySql = (MySql) databases.get(2);
        String all = "SELECT * FROM leaf_alloc";
        String manifests = firnImport("--jdbc", mariaDb.jdbcUrl().replace("mariadb", "mysql"))
                        .run() + "\n";
        assertThat(manifests).contains("订单表，主键");
        assertThat(firnImport("--jdbc", postgres.jdbcUrl()).run() + "\n").isEqualTo(manifests);
        mySql.forgetLogins();
        assertThat(firnImport("--jdbc", mySql.jdbcUrl()).run() + "\n").isEqualTo(manifests);
        for (String export : List.of(
                mySql.client("--batch", "-e", all),
                mySql.dump("--no-tablespaces", "--set-gtid-purged=OFF", "--skip-lock-tables"),
                mariaDb.client("--batch", "-e", all),
                postgres.client("--csv", "-c", all),
                postgres.client("-c", "\\copy leaf_alloc TO STDOUT WITH (HEADER)"))) {
            assertThat(firnImport(
                                            "-f",
                                            Files.writeString(dir.resolve("export"), export)
                                                    .toString())
                                    .run() + "\n")
                    .isEqualTo(manifests);
        }
        for (String export : List.of(
                mariaDb.client("--table", "-e", all),
                mariaDb.client("--skip-column-names", "-e", all),
                postgres.client("-c", all))) {
            Command.Result refused = firnImport(
                            "-f",
                            Files.writeString(dir.resolve("export"), export).toString())
                    .attempt();
            assertThat(refused.err()).contains("export it with a header line");
            assertThat(refused.out()).isEmpty();
        }

        try (FirnDev dev = new FirnDev(manifests)) {
            for (LeafTable.Row row : LeafTable.ROWS) {
                assertThat(get(dev, "/api/segment/get/" + row.tag()).body()).isEqualTo(Long.toString(row.maxId()));
            }
        }
    }

    @Test
    @Order(1)
    void anyTagComesThroughMySqlsClientsAndIsServedAgainAfterARestart() throws Exception {
        MySql mySql = (MySql) databases.get(2);
        LeafTable.create(
                mySql,
                "awkward",
                Tags.AWKWARD.stream()
                        .map(tag -> new LeafTable.Row(tag, 7, "\"a\r\nb"))
                        .toList());
        String manifests = firnImport("-f", "-", "--table=awkward")
                .withInput(mySql.dump("awkward", "--no-tablespaces", "--set-gtid-purged=OFF"))
                .run();
        assertThat(firnImport("-f", "-", "--exact")
                        .withInput(mySql.client("--batch", "-e", "SELECT * FROM awkward"))
                        .run())
                .isEqualTo(manifests);
        mySql.execute("DROP TABLE awkward");

        try (FirnDev dev = new FirnDev(manifests)) {
            for (String tag : Tags.AWKWARD) {
                assertThat(draw(dev, PercentEscapes.encode(tag), 1)).containsExactly(7L);
            }
            dev.restart();
            for (String tag : Tags.AWKWARD) {
                assertThat(draw(dev, PercentEscapes.encode(tag), 1))
                        .singleElement()
                        .matches(id -> id > 7);
            }
        }
    }

    /** It is the only pool, since any other login would spare it the server's RSA key. */
    @Test
    @Order(1)
    void aPoolLogsInToMySqlWithoutTls() throws Exception {
        Database mySql = databases.get(2);
        mySql.execute("CREATE TABLE plain AS SELECT '订单' biz_tag, 5000000000 max_id");
        mySql.forgetLogins();
        String host = "127.0.0.1:" + mySql.port();
        String spec = LeafTable.sharing(mySql, host, "订单").replace("tag:", "tls: Disabled, table: plain, tag:");
        try (FirnDev dev = new FirnDev(
                "---\n" + Namespace.manifest(Kind.SegmentPool, "plain", spec) + SECRET, "--sql-host=" + host)) {
            assertThat(get(dev, "/v1/ids/plain").body()).isEqualTo("5000000000");
        }
    }

    @ParameterizedTest(autoCloseArguments = false)
    @MethodSource("oneForEachDriver")
    @Order(2)
    void anImportTrustsOnlyTheCaThatItIsGiven(Database database) {
        Command byJdbc = firnImport("--jdbc", database.jdbcUrl(), "--ca");
        assertThat(byJdbc.with(database.caFile().toString()).run()).contains("订单表，主键");
        assertThat(byJdbc.with(another(database).caFile().toString()).attempt().err())
                .contains("PKIX", "--ca")
                .doesNotContain(Database.PASSWORD);
    }

    @ParameterizedTest(autoCloseArguments = false)
    @MethodSource("databases")
    @Order(2)
    void aLeafReservationJustBeforeTheHandoverHoldsThePoolAndOneAfterItFails(Database database, @TempDir Path dir)
            throws Exception {
        String tag = LeafTable.ROWS.get(4).tag();
        String host = "127.0.0.1:" + database.port();
        Command dev = firn("dev", "-f", dir.resolve("ids.yaml").toString(), "--sql-host=" + host)
                .with("--dir=" + dir.resolve("state"));
        declare(dir, LeafTable.sharing(database, host, tag));
        assertThat(drawOnce(dev)).isEqualTo(LeafTable.ROWS.get(4).maxId());

        try (Connection leaf = database.connect()) {
            long plannedStart = LeafTable.maxId(database, tag);
            long lastOfLeaf = LeafTable.drawAsLeaf(leaf, tag).max().orElseThrow();
            declare(dir, "{start: " + plannedStart + "}");
            Command.Result held = dev.with("--port=" + Machine.freePorts()).attempt();
            assertThat(held.err())
                    .contains("is held: spec.start is %d, but its row's max_id is %d"
                            .formatted(plannedStart, lastOfLeaf + 1));
            assertThat(held.exitCode()).isNotZero();
            assertThat(LeafTable.maxId(database, tag)).as("the row stays open").isEqualTo(lastOfLeaf + 1);

            declare(dir, "{start: " + (lastOfLeaf + 1) + "}");
            assertThat(drawOnce(dev)).isEqualTo(lastOfLeaf + 1);
            assertThatThrownBy(() -> LeafTable.drawAsLeaf(leaf, tag))
                    .isInstanceOf(SQLException.class)
                    .hasMessageContaining("out of range");
        }
        assertThat(LeafTable.maxId(database, tag)).isEqualTo(Long.MAX_VALUE);
    }

    /** Last, since it stops the database. */
    @ParameterizedTest(autoCloseArguments = false)
    @MethodSource("databases")
    @Order(3)
    void leafAndFirnShareARowAndARestoredTableOrAStoppedDatabaseRepeatsNothing(Database database) throws Exception {
        String tag = LeafTable.ROWS.get(1).tag();
        String host = "127.0.0.1:" + database.port();
        String shared = LeafTable.sharing(database, host, tag);
        String manifests = Stream.of(
                        Namespace.manifest(Kind.SegmentPool, "shared", shared),
                        Namespace.manifest(
                                Kind.SegmentPool,
                                "buffered",
                                LeafTable.sharing(
                                        database, host, LeafTable.ROWS.get(2).tag())),
                        Namespace.manifest(Kind.SegmentPool, "no-row", LeafTable.sharing(database, host, "absent")),
                        Namespace.manifest(
                                Kind.SegmentPool, "untrusted", shared.replace("tag:", "tls: Verified, tag:")),
                        verifying("trusted", database, host, "bundle"),
                        verifying("other-ca", database, host, "other"),
                        verifying("other-host", database, "localhost:" + database.port(), "bundle"),
                        Namespace.manifest(Kind.SegmentPool, "plain", "{start: 1, step: {max: 10}}"))
                .collect(Collectors.joining("---\n", "---\n", secretWithCas(database)));

        try (FirnDev dev = new FirnDev(manifests, "--sql-host=" + host, "--sql-host=localhost:" + database.port());
                Connection leaf = database.connect()) {
            CompletableFuture<long[]> byFirn = CompletableFuture.supplyAsync(() -> LongStream.range(0, 40)
                    .flatMap(i -> draw(dev, "shared", 1_000))
                    .toArray());
            LongStream.Builder byLeaf = LongStream.builder();
            while (!byFirn.isDone()) {
                LeafTable.drawAsLeaf(leaf, tag).limit(1_000).forEach(byLeaf);
                Waits.pass(Duration.ofMillis(5));
            }
            long[] firns = byFirn.join();
            long[] leafs = byLeaf.build().toArray();
            assertThat(LongStream.of(leafs)
                            .filter(id -> id > firns[0] && id < firns[firns.length - 1])
                            .count())
                    .as("they took turns")
                    .isPositive();
            assertThat(LongStream.concat(LongStream.of(firns), LongStream.of(leafs))
                            .distinct()
                            .count())
                    .isEqualTo(firns.length + leafs.length);

            database.execute("UPDATE leaf_alloc SET max_id = " + firns[0] + " WHERE biz_tag = '" + tag + "'");
            assertThat(draw(dev, "shared", 5_000).min().orElseThrow()).isGreaterThan(firns[firns.length - 1]);

            assertThat(get(dev, "/v1/ids/no-row").body()).contains("DatabaseUnavailable", "0 rows have the biz_tag");
            assertThat(get(dev, "/v1/ids/untrusted").body()).contains("DatabaseUnavailable", "with its tls");
            assertThat(draw(dev, "trusted", 1))
                    .containsExactly(LeafTable.ROWS.get(5).maxId());
            assertThat(get(dev, "/v1/ids/other-ca").body()).contains("DatabaseUnavailable", "PKIX");
            assertThat(get(dev, "/v1/ids/other-host").body())
                    .contains("DatabaseUnavailable")
                    .containsIgnoringCase("hostname");

            database.stop();
            assertThat(draw(dev, "buffered", 900)).hasSize(900);
            assertThat(draw(dev, "plain", 100)).hasSize(100);
            assertThat(get(dev, "/v1/ids/buffered?count=5000").body())
                    .contains("DatabaseUnavailable")
                    .doesNotContain(Database.PASSWORD);
        }
    }

    private Database another(Database database) {
        return databases.get((databases.indexOf(database) + 1) % databases.size());
    }

    /** In the bundle, the database's own CA comes second. */
    private String secretWithCas(Database database) throws IOException {
        String other = Files.readString(another(database).caFile()).replace("\n", "\\n");
        String own = Files.readString(database.caFile()).replace("\n", "\\n");
        return SECRET.replace(
                "username:", "other: \"%s\", bundle: \"# Both\\n%<s%s\", username:".formatted(other, own));
    }

    private static String verifying(String name, Database database, String host, String caKey) {
        return Namespace.manifest(
                Kind.SegmentPool,
                name,
                LeafTable.sharing(database, host, LeafTable.ROWS.get(5).tag())
                        .replace("tag:", "tls: Verified, caKey: " + caKey + ", tag:"));
    }

    private static Command firn(String... words) {
        return Command.of(Machine.java(), "-XX:TieredStopAtLevel=1", "-jar", "cli/target/firn-cli.jar")
                .with(words);
    }

    private static Command firnImport(String... words) {
        return firn("import", "leaf").with(words);
    }

    private static void declare(Path dir, String spec) throws IOException {
        Files.writeString(
                dir.resolve("ids.yaml"), "---\n" + Namespace.manifest(Kind.SegmentPool, "leaving", spec) + SECRET);
    }

    /** Starts {@code firn dev}, draws one ID of the pool that {@link #declare} wrote, and kills it. */
    private static long drawOnce(Command dev) {
        int port = Machine.freePorts();
        AtomicLong id = new AtomicLong();
        try (Command.Running running = dev.with("--port=" + port).start()) {
            Waits.until(
                    "it serves",
                    () -> id.set(Long.parseLong(Command.of("curl", "-fsS", "127.0.0.1:" + port + "/v1/ids/leaving")
                            .run())));
        }
        return id.get();
    }

    private LongStream draw(FirnDev dev, String name, int count) {
        return get(dev, "/v1/ids/" + name + "?count=" + count).body().lines().mapToLong(Long::parseLong);
    }

    private HttpResponse<String> get(FirnDev dev, String target) {
        return http.sendAsync(
                        HttpRequest.newBuilder(URI.create(dev.url() + target))
                                .timeout(Duration.ofMinutes(1))
                                .build(),
                        HttpResponse.BodyHandlers.ofString())
                .join();
    }
}

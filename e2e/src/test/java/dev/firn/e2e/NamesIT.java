package dev.firn.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.client.testing.Database;
import dev.firn.client.testing.MySql;
import dev.firn.client.testing.Postgres;
import dev.firn.e2e.databases.LeafTable;
import dev.firn.e2e.harness.Command;
import dev.firn.e2e.harness.LocalBackend;
import dev.firn.e2e.harness.Namespace;
import dev.firn.e2e.harness.Waits;
import dev.firn.model.encoding.Format;
import dev.firn.model.encoding.IdCodec;
import dev.firn.model.encoding.PublicForm;
import dev.firn.model.encoding.ScrambleKey;
import dev.firn.model.settings.Kind;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Aliases, the wildcard, imported tags and public IDs, through the webhook and the operator. */
class NamesIT {
    private static final String KEY = "a key that no log may hold";

    @TempDir
    Path dir;

    @Test
    void aNameStaysWithItsResourceAndTheKeyWithAllowedPods() {
        try (Namespace shop = Namespace.create("public")) {
            shop.pool("older", "{start: 500}");
            shop.pool(
                    "seats",
                    "{start: 1, max: 100000, aliases: [Seat.No], encoding: {format: Base32, prefix: s_, scramble: {secretRef: {name: firn, key: seats}, fingerprint: \"%s\"}}}"
                            .formatted(ScrambleKey.fingerprint(KEY)));
            assertThat(shop.awaitCondition(Kind.SegmentPool, "seats", "SecretUnavailable"))
                    .contains("no Secret firn with the key seats");
            shop.kubectl("create", "secret", "generic", "firn", "--from-literal=seats=" + KEY)
                    .run();
            shop.awaitCondition(Kind.SegmentPool, "seats", "Granting");

            shop.pool("older", "{start: 500, aliases: [Seat.No]}");
            shop.pool("younger", "{start: 900, aliases: [seats]}");
            assertThat(shop.awaitCondition(Kind.SegmentPool, "older", "NameTaken"))
                    .contains("public/seats had the name Seat.No first");
            shop.awaitCondition(Kind.SegmentPool, "younger", "NameTaken");

            shop.startPod("usher", " Seat.No,\n");
            String id = shop.get("usher", "/v1/ids/Seat.No");
            ScrambleKey key = ScrambleKey.derive(KEY, 1, 100_000);
            assertThat(id).isEqualTo(new IdCodec(new PublicForm(Format.Base32, "s_", Optional.of(key))).encode(1));
            assertThat(shop.cluster()
                            .firn("decode", id, "-n", "public", "-r", "Seat.No")
                            .run())
                    .containsPattern("Raw ID: +1\\b");
            assertThat(shop.cluster().operatorLogs()
                            + shop.kubectl("logs", "usher", "-c", "firn").run()
                            + shop.kubectl("get", "pods,events,segpool,idledgers", "-o", "yaml")
                                    .run())
                    .doesNotContain(KEY, key.aesHex());
        }
    }

    @Test
    void anyTagIsANameForTheWebhookTheSidecarAndTheCli() {
        try (Namespace shop = Namespace.create("tags")) {
            shop.pool("imported", "{start: 700, max: 9000000000, aliases: [订单, \"a@b;c={d} e\"]}");
            shop.generator("twitter", "{layout: {epoch: 1288834974657}}");
            shop.startPools();
            shop.startPod("web", "订单");
            assertThat(shop.draw("web", "%E8%AE%A2%E5%8D%95")).isEqualTo(700);
            assertThat(shop.draw("web", "a%40b%3Bc%3D%7Bd%7D%20e")).isEqualTo(701);
            assertThat(shop.firn("status", "a@b;c={d} e").run())
                    .containsPattern("tags +imported +SegmentPool +Granting");
            assertThat(shop.firn("start", "a@b;c={d} e").run()).contains("tags/imported has already started.");
        }
    }

    /** The drivers and TLS, in the operator's own cut-down runtime. What rows do is tested in MigrationIT. */
    @Test
    void theOperatorReservesInAndLeavesTheDatabasesThatTheChartAllows() throws Exception {
        try (Namespace shop = Namespace.create("rows");
                Database postgres = new Postgres();
                Database mySql = new MySql()) {
            LocalBackend node = shop.cluster().node();
            shop.kubectl(
                            "create",
                            "secret",
                            "generic",
                            "firn",
                            "--from-literal=username=firn",
                            "--from-literal=password=" + Database.PASSWORD,
                            "--from-file=ca=" + postgres.caFile())
                    .run();
            shop.startPod("caller", "*");
            for (Database database : List.of(postgres, mySql)) {
                LeafTable.create(database);
                LeafTable.Row row = LeafTable.ROWS.get(7);
                String name = database.dialect().toLowerCase(Locale.ROOT);
                shop.pool(name, LeafTable.sharing(database, "db.example.com:1", row.tag()));
                assertThat(shop.awaitCondition(Kind.SegmentPool, name, "DatabaseUnavailable"))
                        .contains("the chart's sql.hosts");

                try (Command.Running relay = node.expose(database.port(), dir.resolve(name + ".sock"))) {
                    String tls = database == postgres ? "tls: Verified, caKey: ca" : "tls: Disabled";
                    database.forgetLogins();
                    shop.pool(
                            name,
                            LeafTable.sharing(database, LocalBackend.EXPOSED_AT, row.tag())
                                    .replace("tag:", tls + ", tag:"));
                    Waits.until(
                            "it serves from the row",
                            () -> assertThat(shop.get("caller", "/v1/ids/" + name))
                                    .isEqualTo(Long.toString(row.maxId())));

                    // As if Leaf had reserved up to here since a person read the row.
                    long maxId = row.maxId() + 1_000_000;
                    database.execute(
                            "UPDATE leaf_alloc SET max_id = " + maxId + " WHERE biz_tag = '" + row.tag() + "'");
                    shop.pool(name, "{start: " + (maxId - 1) + "}");
                    shop.awaitDescription("segpool/" + name, "FrozenSettingChanged", "its row's max_id is " + maxId);
                    shop.pool(name, "{start: " + maxId + "}");
                    shop.awaitCondition(Kind.SegmentPool, name, "Granting");
                    assertThat(LeafTable.maxId(database, row.tag())).isEqualTo(Long.MAX_VALUE);
                }
            }
        }
    }
}

package dev.firn.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.client.testing.Database;
import dev.firn.client.testing.MariaDb;
import dev.firn.crds.SecretValues;
import dev.firn.e2e.harness.Cluster;
import dev.firn.e2e.harness.Command;
import dev.firn.e2e.harness.Namespace;
import dev.firn.e2e.harness.Waits;
import dev.firn.model.encoding.ScrambleKey;
import dev.firn.model.settings.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs every command of the manual, as one reader would over the life of a cluster. */
class ManualIT {
    private static final String SNOWFLAKE = "\\d{18,19}";

    private static final String MONITORING_CRD = """
        {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: %1$ss.monitoring.coreos.com},
         spec: {group: monitoring.coreos.com, scope: Namespaced, names: {plural: %1$ss, kind: %2$s}, versions: [{name: v1,
           served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}""";

    @TempDir
    Path dir;

    private Cluster cluster;
    private Namespace shop;
    private Reader reader;

    @Test
    void everyCommandDoesWhatTheManualSays() throws Exception {
        try (Cluster own = Cluster.withoutChart()) {
            cluster = own;
            reader = new Reader(cluster, dir);

            withoutACluster();
            importing();
            tutorial();
            inspecting();
            starting();
            servingByAGateway();
            configuring();
            movingToANewCluster();
            growing();
            leaving();
            installingAsOneOfSeveral();
        }
        assertThat(reader.unread()).isEmpty();
    }

    private void withoutACluster() {
        cluster.node()
                .onNode("ln", "-s", dir.resolve(".firn").toString(), "/var/run/firn")
                .run();
        reader.exports("FIRN_URL", "http://127.0.0.1:7410");
        reader.exports("FIRN_SOCKET", "/var/run/firn/firn.sock");
        try (Command.Running dev = reader.types("./firn dev").start()) {
            Waits.until(
                    "it serves",
                    () -> assertThat(reader.types("curl http://127.0.0.1:7410/v1/ids/orders")
                                    .run())
                            .matches(SNOWFLAKE));
            reader.seesWhatIsShown("tickets?count=3");
            for (String one : List.of("curl \"$FIRN_URL", "INCR orders")) {
                assertThat(reader.types(one).run()).matches(SNOWFLAKE);
            }
            for (String three : List.of("curl --unix-socket", "IDS orders")) {
                assertThat(reader.types(three).run().lines()).hasSize(3).allMatch(id -> id.matches(SNOWFLAKE));
            }
        }
        reader.seesWhatIsShown("--preset Leaf");
        reader.seesWhatIsShown("--to 2027-01-02T00:00Z");
        reader.seesWhatIsShown("--time-zone UTC");
    }

    private void importing() throws Exception {
        Files.writeString(dir.resolve("leaf_alloc.csv"), "biz_tag,max_id,step\ninvoices,2001,1000\n");
        assertThat(pools(reader.types("import leaf"))).contains("invoices", "2001");

        try (MariaDb database = new MariaDb()) {
            database.execute(
                    "CREATE TABLE tiny_id_info AS SELECT 'parcels' biz_type, 3000 max_id, 100 step, 1 delta, 0 remainder");
            database.execute("CREATE TABLE cosid AS SELECT 'refunds' name, 4000 last_max_id");
            for (String blank : List.of("db1:3306/ids", "db2:3306/ids", "db:3306/cosid")) {
                reader.fillsIn(blank, "127.0.0.1:" + database.port() + "/" + database.name());
            }
            List.of("--user ids", "--user cosid").forEach(blank -> reader.fillsIn(blank, "--user firn"));
            reader.exports("FIRN_DB_PASSWORD", Database.PASSWORD);
            assertThat(pools(reader.typesOffTheNode("import tinyid"))).contains("parcels", "3001");
            assertThat(pools(reader.typesOffTheNode("import cosid"))).contains("refunds", "4001");
        }
    }

    /** The cluster is still empty, and has the images that the reader would have pushed or pulled. */
    private void tutorial() throws IOException {
        reader.fillsIn("registry.example.com/team", "localhost");
        cluster.node()
                .onNode("ctr", "images", "tag", Namespace.TOOLBOX, "docker.io/curlimages/curl:8.11.1")
                .run();
        assertThat(reader.follows(Manual.page("tutorial")))
                .contains("shop/tickets started. Its next range is above 0.")
                .anyMatch(printed -> printed.matches("[1-9]\\d+ IDs, 0 duplicates"));

        cluster.awaitWebhook();
        shop = Namespace.create(cluster, "shop");
        shop.kubectl("apply", "-f", "examples/app.yaml", "--dry-run=server", "--warnings-as-errors")
                .run(); // The namespace now enforces Pod Security, which warns of a template that it would refuse.
        assertThat(reader.types("helm test").run()).contains("Succeeded");
    }

    private void inspecting() {
        shop.startPod("web", "orders, tickets");
        reader.fillsIn("NAME", "web");
        assertThat(reader.types("firn status -A").run()).containsPattern("shop +tickets +SegmentPool +Granting");
        assertThat(reader.types("firn status orders").run()).contains("\"pod\" : \"shop/web\"");
        assertThat(reader.types("describe pod").run()).contains("firn.dev/injected=true");
        assertThat(reader.types("logs NAME").run()).contains("holds workerId");
        assertThat(reader.types("firn doctor").run()).contains("Problems: 0.");
        // Two names for one cluster are the very clash that it looks for.
        for (String text : List.of("doctor -n shop --context", "doctor --context")) {
            assertThat(reader.types(text).attempt().out()).contains("east and west: shop/orders");
        }
        try (Command.Running forward = reader.types("port-forward").start()) {
            Waits.until(
                    "the page is forwarded",
                    () -> assertThat(cluster.node()
                                    .onNode("curl", "-fsS", "127.0.0.1:7411/")
                                    .run())
                            .contains("Firn sidecar"));
        }
        shop.kubectl("delete", "pod/web").run();
    }

    private void starting() {
        try (Namespace billing = Namespace.create(cluster, "billing")) {
            List.of("invoices", "refunds", "receipts").forEach(pool -> billing.pool(pool, "{start: 1}"));
            assertThat(reader.types("firn start invoices").run())
                    .isEqualTo("billing/invoices started. Its next range is above 0.");
            assertThat(reader.types("firn start refunds").run())
                    .isEqualTo("billing/refunds started. Its next range is above 81234.");
            assertThat(reader.types("firn start --all").run())
                    .isEqualTo("billing/receipts started. Its next range is above 0.");
            billing.forgetResources();
        }
    }

    private void servingByAGateway() {
        reader.types(
                        "> billing.key",
                        "> keys.yaml",
                        "kubectl -n shop create secret generic firn-keys --from-file=keys.yaml",
                        "helm install ids")
                .run();
        // The reader is on the node, which has no cluster DNS.
        reader.fillsIn(
                "ids.shop",
                shop.kubectl("get", "service/ids", "-o=jsonpath={.spec.clusterIP}")
                        .run());
        Waits.until(
                "it serves",
                () -> assertThat(reader.types("http://ids.shop").run()).matches(SNOWFLAKE));
        assertThat(reader.types("replace -f -").run()).isEqualTo("secret/firn-keys replaced");
        cluster.helm("uninstall", "ids", "--namespace", "shop").run();
    }

    private void configuring() {
        String fingerprint = reader.types("KEY=$(", "--from-literal=tickets", "sha256sum")
                .run()
                .lines()
                .reduce((first, last) -> last)
                .orElseThrow();
        assertThat(fingerprint)
                .isEqualTo(ScrambleKey.fingerprint(new SecretValues(cluster.client()).read("shop", "firn", "tickets")));
        shop.kubectl("delete", "secret/firn").run();

        // Only the Prometheus Operator's kinds, with no schema and nothing behind them.
        List.of("PodMonitor", "PrometheusRule")
                .forEach(kind -> shop.apply(MONITORING_CRD.formatted(kind.toLowerCase(Locale.ROOT), kind)));
        reader.types("networkPolicy.enabled", "monitoring.podMonitors", "--reset-then-reuse-values")
                .run();
        assertThat(cluster.kubectl("get", "networkpolicies,podmonitors,prometheusrules", "-A", "-o", "name")
                        .run())
                .contains("firn-sidecars", "podmonitor", "prometheusrule");
        assertThat(reader.types("helm rollback").run()).contains("success");
    }

    /** The same cluster plays the new one, once it has forgotten everything. */
    private void movingToANewCluster() throws IOException {
        long counter = cluster.ledger(shop.key("tickets")).allocation().highWaterMark();
        reader.types("--context old -n", "ledger export").run();
        cluster.awaitOperators(0);
        shop.forgetResources();
        cluster.kubectl("-n", Cluster.OPERATOR_NAMESPACE, "scale", "deployment/firn-operator", "--replicas=1")
                .run();
        cluster.awaitOperators(1);

        Files.copy(
                Command.ROOT.resolve("examples/shop.yaml"),
                Files.createDirectory(dir.resolve("manifests")).resolve("shop.yaml"));
        reader.types("ledger import", "apply -f manifests/").run();
        shop.awaitCondition(Kind.IdGenerator, "orders", "LedgerReplaced");
        shop.awaitCondition(Kind.SegmentPool, "tickets", "LedgerReplaced");
        assertThat(reader.types("recover --all --dry-run").run()).contains("The safe floor is");
        assertThat(reader.types("recover --all --context").run())
                .contains("shop/orders recovered.", "shop/tickets recovered.");
        assertThat(reader.types("firn recover --all").run()).contains("Nothing is waiting");
        assertThat(cluster.ledger(shop.key("tickets")).allocation().highWaterMark())
                .isGreaterThan(counter);
    }

    private void growing() {
        reader.exports("PASSWORD", Database.PASSWORD);
        reader.types("sql.hosts", "--from-literal=username", "cluster.wasAlone").run();
        assertThat(operatorSetting("FIRN_SQL_HOSTS")).isEqualTo("mysql.db.svc:3306");
        assertThat(shop.awaitCondition(Kind.SegmentPool, "tickets", "FrozenSettingChanged"))
                .contains("set spec.start above that");
    }

    private void leaving() {
        reader.types("delete idgen", "delete idledger", "delete leases", "helm uninstall")
                .run();
        assertThat(cluster.kubectl("get", "idledgers", "-o", "name").run()).isEqualTo("idledger.firn.dev/shop.tickets");
        assertThat(cluster.kubectl("-n", Cluster.OPERATOR_NAMESPACE, "get", "configmaps", "-o", "name")
                        .run())
                .contains("firn-mark.shop.tickets")
                .doesNotContain("firn-mark.shop.orders");
    }

    private void installingAsOneOfSeveral() {
        reader.types("cluster.index=2").run();
        assertThat(operatorSetting("FIRN_CLUSTER_INDEX")).isEqualTo("2");
    }

    private String pools(Command importing) throws IOException {
        importing.run();
        return Files.readString(dir.resolve("pools.yaml"));
    }

    private String operatorSetting(String name) {
        return cluster.kubectl(
                        "-n",
                        Cluster.OPERATOR_NAMESPACE,
                        "get",
                        "deployment/firn-operator",
                        "-o",
                        "jsonpath={..env[?(@.name=='" + name + "')].value}")
                .run();
    }
}

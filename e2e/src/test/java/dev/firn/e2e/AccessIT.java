package dev.firn.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.type.TypeReference;
import dev.firn.crds.Leases;
import dev.firn.e2e.harness.Cluster;
import dev.firn.e2e.harness.Command;
import dev.firn.e2e.harness.Namespace;
import dev.firn.granter.store.Stored;
import dev.firn.granter.store.WorkerLease;
import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.Request;
import dev.firn.model.protocol.WireFormat;
import dev.firn.model.protocol.WorkerGrant;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AccessIT {
    static final String OPERATOR = "system:serviceaccount:" + Cluster.OPERATOR_NAMESPACE + ":firn-operator";

    private static Namespace billing;
    private static Namespace shop;

    @BeforeAll
    static void declare() {
        billing = Namespace.create("billing");
        shop = Namespace.create("access");
        shop.generator("orders", "{leaseDuration: 1h}");
        shop.startPod("owner", "orders");
        shop.startPod("neighbour", null);
        for (String namespace : List.of(Cluster.OPERATOR_NAMESPACE, shop.name())) {
            shop.cluster()
                    .kubectl("-n", namespace, "create", "-f", "-")
                    .withInput("""
                    apiVersion: v1
                    kind: ConfigMap
                    metadata: {name: labelled, labels: {firn.dev/resource: none}}
                    data: {key: value}
                    """)
                    .run();
        }
    }

    @AfterAll
    static void delete() {
        stored("delete", "configmap/labelled").run();
        billing.close();
        shop.close();
    }

    @Test
    void anotherNamespacesResourceServesOnlyOnceItAllowsThePod() {
        billing.pool("payments", "{start: 1}");
        shop.creatingPod("payer", "pay=billing/payments").run();
        shop.awaitDescription("pod/payer", "NamespaceNotAllowed", "Add access to its spec.allowedNamespaces");
        assertThat(Namespace.isReady(shop.pod("payer"))).isFalse();
        assertThat(shop.cluster().ledger(billing.key("payments")).allocation().highWaterMark())
                .isZero();

        billing.pool("payments", "{start: 1, allowedNamespaces: [access]}");
        shop.awaitReady("payer");
        assertThat(shop.draw("payer", "pay")).isEqualTo(1);
    }

    @Test
    void aPodCanNeitherExtendNorReleaseAnothersGrant() {
        ResourceKey orders = shop.key("orders");
        Stored<WorkerLease> owned = shop.cluster().leases(orders).get(0);
        String ownersToken = owned.value().holder().orElseThrow().token();
        int workerId = owned.value().workerId();

        Reply extension =
                ask("$(cat /token/token)", new Request.Grant(orders, ownersToken, OptionalInt.of(workerId), 0, 0));
        assertThat(((WorkerGrant) extension).window().workerId()).isNotEqualTo(workerId);
        assertThat(ask("$(cat /token/token)", new Request.Release(orders, ownersToken, OptionalInt.empty(), 0)))
                .isEqualTo(new Reply.Released());

        assertThat(shop.cluster().leases(orders))
                .hasSize(2)
                .filteredOn(lease -> lease.value().holder().isPresent())
                .containsExactly(owned);
    }

    @Test
    void onlyAPodsTokenForFirnsAudienceIsAccepted() {
        String unbound = shop.kubectl("create", "token", "default", "--audience=firn.dev")
                .run();
        String forTheApiServer = "$(cat /var/run/secrets/kubernetes.io/serviceaccount/token)";
        for (String bearer : List.of(unbound, forTheApiServer, "nonsense", "")) {
            Reply reply = ask(bearer, new Request.Grant(shop.key("orders"), "0".repeat(32), OptionalInt.empty(), 0, 0));
            assertThat(((Refusal) reply).reason()).isEqualTo("Unauthenticated");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "patch idledgers, yes",
        "get secrets/firn -n access, yes",
        "get secrets/other -n access, no",
        "delete idledgers, no",
        "delete leases -n firn-system, no",
        "patch leases -n kube-system, no",
        "get secrets/other -n firn-system, no",
        "list secrets -n firn-system, no",
        "get pods -n access, no",
        "patch mutatingwebhookconfigurations/other, no"
    })
    void theOperatorMayDoOnlyWhatItNeeds(String action, String allowed) {
        assertThat(shop.cluster()
                        .kubectl("auth", "can-i", "--as", OPERATOR)
                        .with(action.split(" ", -1))
                        .attempt()
                        .out())
                .startsWith(allowed);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            idledger/access.orders | {"spec": {"declared": false}}                            | firn ledger import
            idledger/access.orders | {"metadata": {"annotations": {"firn.dev/new": "x"}}}     | firn ledger import
            lease                  | {"metadata": {"annotations": {"firn.dev/ceiling": "x"}}} | stop the pod
            lease                  | {"metadata": {"annotations": null}}                      | stop the pod
            lease                  | {"metadata": {"labels": {"firn.dev/namespace": "x"}}}    | stop the pod
            lease                  | {"metadata": {"labels": null}}                           | stop the pod
            configmap/labelled     | {"data": {"key": "other"}}                               | firn recover
            configmap/labelled     | {"data": null}                                           | firn recover
            configmap/labelled     | {"binaryData": {"more": "eA=="}}                         | firn recover
            configmap/labelled     | {"metadata": {"labels": null}}                           | firn recover
            """)
    void onlyTheOperatorMayEditWhatFirnStores(String object, String patch, String remedy) {
        Command edit = stored("patch", resolve(object), "--type=merge", "--dry-run=server", "-p", patch);
        assertThat(edit.attempt().err()).contains("Only Firn's operator may edit this", remedy);
        assertThat(edit.with("--as", OPERATOR, "--as-group=system:masters").run())
                .contains("patched");
    }

    @ParameterizedTest
    @ValueSource(strings = {"idledger/access.orders", "lease", "configmap/labelled"})
    void othersMayStillMarkDeleteAndRestoreIt(String kind) {
        String object = resolve(kind);
        String marks = """
                {"metadata": {"labels": {"velero.io/restore-name": "x"}, "annotations": {"note": "x"},
                  "finalizers": ["example.com/keep"]}}""";
        assertThat(stored("patch", object, "--type=merge", "--dry-run=server", "-p", marks)
                        .run())
                .contains("patched");
        assertThat(stored("delete", object, "--dry-run=server").run()).contains("deleted");
        String copy = stored("get", object, "-o", "yaml")
                .run()
                .replaceAll("(?m)^  (uid|resourceVersion): .*\n", "")
                .replaceFirst("(?m)^  name: ", "  name: copy-");
        assertThat(stored("create", "--dry-run=server", "-f", "-")
                        .withInput(copy)
                        .run())
                .contains("created");
    }

    @Test
    void objectsThatAreNotFirnsStayEditable() {
        String patch = "{\"data\": {\"key\": \"other\"}}";
        assertThat(shop.kubectl("patch", "configmap/labelled", "-p", patch).run())
                .contains("patched");
        assertThat(stored("patch", "configmap/kube-root-ca.crt", "--dry-run=server", "-p", patch)
                        .run())
                .contains("patched");
    }

    private static Command stored(String... words) {
        return shop.cluster().kubectl("-n", Cluster.OPERATOR_NAMESPACE).with(words);
    }

    /** The word {@code lease} stands for a Lease of the generator, whose name depends on the workerId. */
    private static String resolve(String object) {
        ResourceKey orders = shop.key("orders");
        return object.equals("lease")
                ? "lease/"
                        + Leases.name(
                                orders,
                                shop.cluster().leases(orders).get(0).value().workerId())
                : object;
    }

    /** Calls the operator from the neighbour's application container. */
    private static Reply ask(String bearer, Request request) {
        KubernetesSerialization json = shop.cluster().client().getKubernetesSerialization();
        String ca = shop.cluster()
                .kubectl("-n", Cluster.OPERATOR_NAMESPACE, "get", "secret/firn-ca", "-o", "jsonpath={.data.tls\\.crt}")
                .run();
        String body = shop.exec(
                        "neighbour",
                        "echo %s | busybox base64 -d >/work/ca && curl -sS --cacert /work/ca -H \"Authorization: Bearer %s\" --json @- https://firn-operator.%s.svc:7414%s"
                                .formatted(ca, bearer, Cluster.OPERATOR_NAMESPACE, WireFormat.PATH))
                .withInput(json.asJson(WireFormat.write(request)))
                .run();
        return WireFormat.readReply(json.unmarshal(
                new ByteArrayInputStream(body.getBytes(UTF_8)), new TypeReference<Map<String, Object>>() {}));
    }
}

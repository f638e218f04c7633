package dev.firn.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.e2e.harness.Command;
import dev.firn.e2e.harness.GatewayRelease;
import dev.firn.e2e.harness.Namespace;
import dev.firn.e2e.harness.Waits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The chart firn-gateway, called through its Service from a pod that has no annotation. */
class GatewayIT {
    private static final String IDS = "orders,tickets";
    private static final Pattern ID = Pattern.compile("(?::|(?=.* 200$))([0-9]+)(?: 200)?");

    @ParameterizedTest
    @ValueSource(strings = {"Deployment", "DaemonSet"})
    void aRollingRestartUnderLoadFailsNoClientThatRetriesOnce(String kind) throws IOException {
        try (Namespace shop = shop("gateway-" + kind.toLowerCase(Locale.ROOT))) {
            GatewayRelease gateway = GatewayRelease.install(shop, IDS, "kind=" + kind);
            awaitStatus(shop, "200", bearer(GatewayRelease.KEY) + GatewayRelease.URL + "/v1/status");
            assertThat(shop.kubectl("get", "service/gateway", "-o=jsonpath={.spec.internalTrafficPolicy}")
                            .run())
                    .isEqualTo(kind.equals("DaemonSet") ? "Local" : "Cluster");
            shop.exec(
                            "caller",
                            "script=$(cat); KEY=" + GatewayRelease.KEY
                                    + " sh -c \"$script\" </dev/null >/dev/null 2>&1 &")
                    .withInput(Files.readString(Command.ROOT.resolve("e2e/src/test/resources/gateway-load.sh")))
                    .run();
            Waits.until(
                    "the callers draw",
                    () -> shop.exec("caller", "test -s /work/tickets.redis").run());

            gateway.restart();

            Waits.until(
                    "the callers stop",
                    () -> shop.exec("caller", "touch /work/stop; sleep 1; test -e /work/done")
                            .run());
            for (String name : List.of("orders", "tickets")) {
                List<String> http = shop.exec("caller", "cat /work/" + name + ".http")
                        .run()
                        .lines()
                        .toList();
                List<String> redis = shop.exec("caller", "cat /work/" + name + ".redis")
                        .run()
                        .lines()
                        .toList();
                System.out.printf(
                        "%s, %s: %d attempts by HTTP and %d by the Redis protocol, of which %d broke%n",
                        kind, name, http.size(), redis.size(), Collections.frequency(redis, "broken"));
                // curl's one retry is its own, on a kept-alive connection that has closed.
                assertThat(http).hasSizeGreaterThan(500).allMatch(ID.asMatchPredicate());
                assertThat(redis)
                        .hasSizeGreaterThan(500)
                        .contains("broken")
                        .allMatch(ID.asMatchPredicate().or("broken"::equals));
                assertThat(Collections.indexOfSubList(redis, List.of("broken", "broken")))
                        .as("a failed retry")
                        .isNegative();
                assertThat(Stream.concat(http.stream(), redis.stream())
                                .map(ID::matcher)
                                .filter(Matcher::matches)
                                .map(id -> id.group(1)))
                        .doesNotHaveDuplicates();
            }
        }
    }

    @Test
    void standsInForLeafAndTakesNewKeysAndCertificatesWithNoRestart(@TempDir Path folder) throws IOException {
        String next = "the-next-key-of-the-tests";
        String url = "https://gateway:8080";
        try (Namespace shop = shop("gateway-keys")) {
            String trustsOld = renewCertificate(shop, folder, "old");
            GatewayRelease gateway = GatewayRelease.install(
                    shop,
                    IDS,
                    "replicas=1",
                    "tls.secretName=tls",
                    "anonymous.names={tickets}",
                    "service.httpPort=8080",
                    "service.type=NodePort");
            String pod = gateway.pods().get(0).getMetadata().getName();
            awaitStatus(shop, "200", trustsOld + url + "/api/segment/get/tickets");
            awaitStatus(shop, "401", trustsOld + url + "/api/segment/get/orders");
            awaitStatus(
                    shop, "200", trustsOld + "--tls-max 1.2 " + bearer(GatewayRelease.KEY) + url + "/v1/ids/orders");

            gateway.setKeys("tests: {secrets: [" + next + "], names: [orders]}");
            String trustsNew = renewCertificate(shop, folder, "new");
            // Any change to a pod makes the kubelet refresh its volumes now, and not within a minute.
            shop.kubectl("annotate", "pod", pod, "refreshed=true").run();

            awaitStatus(shop, "200", trustsNew + bearer(next) + url + "/v1/ids/orders");
            awaitStatus(shop, "403", trustsNew + bearer(next) + url + "/v1/ids/tickets");
            awaitStatus(shop, "401", trustsNew + bearer(GatewayRelease.KEY) + url + "/v1/ids/orders");
            assertThat(shop.pod(pod).getStatus().getContainerStatuses())
                    .singleElement()
                    .matches(it -> it.getRestartCount() == 0);
            assertThat(shop.kubectl("logs", pod).run())
                    .contains("Reloaded the keys", "Reloaded the certificate", "at most 5120 connections")
                    .doesNotContain(GatewayRelease.KEY, next, "Unexpected", "[warning]", "[error]");
        }
    }

    private static Namespace shop(String name) {
        Namespace shop = Namespace.create(name);
        shop.generator("orders", "{}");
        shop.pool("tickets", "{start: 1}");
        shop.startPod("caller", null);
        return shop;
    }

    /** Puts a new certificate into the Secret, and returns the options that make curl trust it. */
    private static String renewCertificate(Namespace shop, Path folder, String name) throws IOException {
        Path certificate = folder.resolve(name + ".crt");
        Path key = folder.resolve(name + ".key");
        Command.of(
                        "openssl",
                        "req",
                        "-x509",
                        "-nodes",
                        "-newkey",
                        "ec",
                        "-pkeyopt",
                        "ec_paramgen_curve:P-256",
                        "-subj",
                        "/CN=gateway")
                .with(
                        "-addext",
                        "subjectAltName=DNS:gateway",
                        "-out",
                        certificate.toString(),
                        "-keyout",
                        key.toString())
                .run();
        shop.apply(shop.kubectl(
                        "create",
                        "secret",
                        "tls",
                        "tls",
                        "--cert=" + certificate,
                        "--key=" + key,
                        "--dry-run=client",
                        "-o=yaml")
                .run());
        shop.exec("caller", "cat >/work/" + name)
                .withInput(Files.readString(certificate))
                .run();
        return "--cacert /work/" + name + " ";
    }

    private static String bearer(String key) {
        return "-H 'Authorization: Bearer " + key + "' ";
    }

    private static void awaitStatus(Namespace shop, String status, String curlArguments) {
        Waits.until(
                "curl " + curlArguments + " gets " + status,
                () -> assertThat(shop.exec("caller", "curl -sS -m 10 -o /dev/null -w '%{http_code}' " + curlArguments)
                                .run())
                        .isEqualTo(status));
    }
}

package dev.firn.e2e.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.firn.crds.FirnResource;
import dev.firn.crds.IdLedger;
import dev.firn.crds.Leases;
import dev.firn.crds.StatusCondition;
import dev.firn.model.ResourceKey;
import dev.firn.model.settings.Kind;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.readiness.Readiness;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;

/** A test namespace under Pod Security {@code restricted}. Tests work in it through kubectl, as a user would. */
public record Namespace(Cluster cluster, String name) implements AutoCloseable {
    public static final String TOOLBOX = "localhost/firn-toolbox:" + Release.VERSION;

    public static Namespace create(String name) {
        return create(Cluster.shared(), name);
    }

    public static Namespace create(Cluster cluster, String name) {
        Namespace namespace = new Namespace(cluster, name);
        namespace.apply("""
                apiVersion: v1
                kind: Namespace
                metadata: {name: %s, labels: {pod-security.kubernetes.io/enforce: restricted}}
                """.formatted(name));
        Waits.until(
                "it has a service account",
                () -> namespace.kubectl("get", "serviceaccount/default").run());
        return namespace;
    }

    public static boolean isReady(Pod pod) {
        return pod.getMetadata().getDeletionTimestamp() == null && Readiness.isPodReady(pod);
    }

    /** Returns a file of {@code src/test/resources}, with each {@code ${key}} filled in. */
    static String template(String file, Map<String, Object> values) {
        try (InputStream in = Namespace.class.getResourceAsStream("/" + file)) {
            String text = new String(in.readAllBytes(), UTF_8).replace("${toolbox}", TOOLBOX);
            for (Map.Entry<String, Object> value : values.entrySet()) {
                text = text.replace(
                        "${" + value.getKey() + "}", value.getValue().toString());
            }
            return text;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Returns the manifest of a Firn resource, whose spec is given in YAML's flow style. */
    public static String manifest(Kind kind, String name, String spec) {
        return "{apiVersion: firn.dev/v1alpha1, kind: %s, metadata: {name: %s}, spec: %s}\n"
                .formatted(kind, name, spec);
    }

    public ResourceKey key(String resource) {
        return new ResourceKey(name, resource);
    }

    public Command kubectl(String... words) {
        return cluster.kubectl("-n", name).with(words);
    }

    public Command firn(String... words) {
        return cluster.firn(words).with("-n", name);
    }

    public Command applying(String yaml) {
        // Without the document marker, kubectl takes text that starts with a brace for JSON.
        return kubectl("apply", "-f", "-").withInput("---\n" + yaml);
    }

    public void apply(String yaml) {
        applying(yaml).run();
    }

    public void generator(String resource, String spec) {
        apply(manifest(Kind.IdGenerator, resource, spec));
    }

    public void pool(String resource, String spec) {
        apply(manifest(Kind.SegmentPool, resource, spec));
    }

    /** Returns the manifest of an idle pod. The pod is annotated unless {@code ids} is null. */
    public static String podManifest(String pod, String ids) {
        String annotations = ids == null ? "{}" : "{firn.dev/ids: " + new TextNode(ids) + "}";
        return template("pod.yaml", Map.of("name", pod, "annotations", annotations));
    }

    public Command creatingPod(String pod, String ids) {
        return applying(podManifest(pod, ids));
    }

    public void startPod(String pod, String ids) {
        creatingPod(pod, ids).run();
        awaitReady(pod);
    }

    public void awaitReady(String pod) {
        Waits.until(pod + " is ready", () -> assertThat(isReady(pod(pod))).isTrue());
    }

    public Pod pod(String pod) {
        return cluster.client().pods().inNamespace(name).withName(pod).require();
    }

    /** Returns a command that runs a shell script in the pod's application container. */
    public Command exec(String pod, String script) {
        return kubectl("exec", "-i", pod, "-c", "app", "--", "sh", "-c", script);
    }

    /** Sends a GET to the pod's sidecar, and returns the body of the answer. */
    public String get(String pod, String path) {
        return exec(pod, "curl -sS --unix-socket \"$FIRN_SOCKET\" 'http://firn" + path + "'")
                .run();
    }

    public JsonNode getJson(String pod, String path) {
        return cluster.client().getKubernetesSerialization().unmarshal(get(pod, path), JsonNode.class);
    }

    public long draw(String pod, String resource) {
        return Long.parseLong(get(pod, "/v1/ids/" + resource));
    }

    /** Returns the last ID that the pool's ledger has reserved. */
    public long counter(String pool) {
        return Long.parseLong(cluster.kubectl("get", "idledger", key(pool).ledgerName())
                .with("-o", "jsonpath={.spec.pool.counter}")
                .run());
    }

    /** Runs {@code firn start} if a pool's status asks for it, and waits until every resource grants. */
    public void startPools() {
        Waits.until("every resource grants", () -> {
            String table = kubectl("get", "firn", "--no-headers").run();
            if (table.contains("StartUnconfirmed")) {
                firn("start", "--all").run();
            }
            assertThat(table.lines().filter(line -> !line.isBlank()))
                    .isNotEmpty()
                    .allMatch(line -> line.contains("Granting"));
        });
    }

    /** Waits for a condition with this reason, and returns its message. */
    public String awaitCondition(Kind kind, String resource, String reason) {
        AtomicReference<String> message = new AtomicReference<>();
        Waits.until(resource + " is " + reason, () -> {
            FirnResource<?, ?> object =
                    FirnResource.at(cluster.client(), kind, key(resource)).require();
            List<StatusCondition> conditions = object.getStatus().conditions();
            assertThat(conditions)
                    .allMatch(it ->
                            it.observedGeneration() == object.getMetadata().getGeneration());
            assertThat(conditions)
                    .filteredOn(it -> it.reason().equals(reason))
                    .singleElement()
                    .satisfies(it -> message.set(it.message()));
        });
        return message.get();
    }

    /** Waits until {@code kubectl describe} shows all the given parts. */
    public void awaitDescription(String object, String... parts) {
        Waits.until(
                object + " is described",
                () -> assertThat(kubectl("describe", object).run()).contains(parts));
    }

    /** Deletes the namespace's resources with their ledgers, Leases and marks, as if the cluster were new. */
    public void forgetResources() {
        KubernetesClient client = cluster.client();
        Stream.of(Kind.values())
                .forEach(kind -> client.resources(FirnResource.type(kind))
                        .inNamespace(name)
                        .delete());
        client.leases()
                .inNamespace(Cluster.OPERATOR_NAMESPACE)
                .withLabel(Leases.NAMESPACE_LABEL, name)
                .delete();
        client.resources(IdLedger.class)
                .resources()
                .filter(it -> it.item().key().namespace().equals(name))
                .forEach(Resource::delete);
        client.configMaps()
                .inNamespace(Cluster.OPERATOR_NAMESPACE)
                .withLabel(Leases.NAMESPACE_LABEL, name)
                .delete();
    }

    @Override
    public void close() {
        cluster.kubectl("delete", "namespace", name, "--wait=false", "--ignore-not-found")
                .run();
    }
}

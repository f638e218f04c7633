package dev.firn.operator.inject;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.firn.operator.cache.ClusterCache;
import dev.firn.operator.cache.ContainerBounds;
import dev.firn.operator.config.SidecarConfig;
import io.fabric8.kubernetes.api.model.LimitRange;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.fabric8.zjsonpatch.JsonPatch;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodInjectorTest {
    private static final KubernetesSerialization YAML = new KubernetesSerialization();

    private record Config(OptionalInt chronyRelayPort) implements SidecarConfig {
        @Override
        public String namespace() {
            return "firn-system";
        }

        @Override
        public String clusterDomain() {
            return "corp.example";
        }

        @Override
        public String sidecarImage() {
            return "sidecar:1";
        }

        @Override
        public String sidecarPullPolicy() {
            return "Never";
        }

        @Override
        public String sidecarResources() {
            return "{\"requests\": {\"cpu\": \"10m\", \"memory\": \"110Mi\"}, \"limits\": {\"memory\": \"128Mi\"}}";
        }

        @Override
        public String sidecarGuaranteedCpu() {
            return "250m";
        }

        @Override
        public Optional<List<String>> sidecarPullSecrets() {
            return Optional.of(List.of("pull"));
        }

        @Override
        public boolean sidecarBypassesMesh() {
            return true;
        }
    }

    private OptionalInt relayPort = OptionalInt.empty();
    private ContainerBounds bounds = ContainerBounds.NONE;
    private String ca = "PEM";
    private String namespace = "shop";

    @Test
    void putsTheSidecarAfterTheMeshAndBeforeTheUsersInitContainers() throws Exception {
        JsonNode pod =
                inject(pod("orders", "initContainers: [{name: istio-init}, {name: istio-proxy}, {name: migrate}]"));
        assertThat(names(pod.at("/spec/initContainers")))
                .containsExactly("istio-init", "istio-proxy", "firn", "migrate");
        assertThat(pod.at("/spec/initContainers/1").has("env")).isFalse();
        assertThat(names(pod.at("/spec/initContainers/3/env"))).containsExactly("FIRN_SOCKET", "FIRN_URL");
        assertThat(pod.at("/spec/initContainers/2/restartPolicy").asText()).isEqualTo("Always");
        assertThat(pod.at("/spec/initContainers/2/resources/requests/cpu").asText())
                .isEqualTo("10m");
        assertThat(pod.at("/metadata/labels/firn.dev~1injected").asText()).isEqualTo("true");
    }

    @Test
    void keepsTheCheckpointAndTheTokenFromTheApplication() throws Exception {
        JsonNode mounts = inject(pod("orders", "")).at("/spec/containers/0/volumeMounts");
        assertThat(names(mounts)).containsExactly("firn-socket");
        assertThat(mounts.at("/0/readOnly").asBoolean()).isTrue();
    }

    @Test
    void keepsWhatThePodHasEvenIfItIsUnknown() throws Exception {
        JsonNode pod = pod("orders", "futureField: {a: 1}, volumes: [{name: data, futureSource: {}}]");
        ((ObjectNode) pod.at("/spec/containers/0")).set("env", yaml("[{name: FIRN_URL, value: mine}]"));
        JsonNode injected = inject(pod);
        assertThat(injected.at("/spec/futureField")).isEqualTo(pod.at("/spec/futureField"));
        assertThat(injected.at("/spec/volumes/0")).isEqualTo(pod.at("/spec/volumes/0"));
        assertThat(injected.at("/spec/containers/0/env").findValuesAsText("value"))
                .containsExactly("/var/run/firn/firn.sock", "mine");
    }

    @Test
    void aSecondCallOnlyConnectsContainersAddedSince() throws Exception {
        JsonNode once = inject(pod("orders", ""));
        assertThat(inject(once)).isEqualTo(once);

        ((ArrayNode) once.at("/spec/containers")).add(yaml("{name: agent}"));
        JsonNode twice = inject(once);
        assertThat(names(twice.at("/spec/initContainers"))).containsExactly("firn");
        assertThat(names(twice.at("/spec/containers/1/volumeMounts"))).containsExactly("firn-socket");
    }

    @Test
    void givesTheSidecarEachNameInFull() throws Exception {
        assertThat(sidecarEnv(inject(pod(" orders,\\n pay = billing/payments, ", ""))))
                .containsEntry("FIRN_IDS", "orders=shop/orders,pay=billing/payments")
                .containsEntry("FIRN_OPERATOR_URL", "https://firn-operator.firn-system.svc:7414")
                .doesNotContainKeys("FIRN_SOCKETS_ONLY", "FIRN_CHRONY_RELAY");
    }

    @Test
    void pointsTheSidecarAtItsNodesRelay() throws Exception {
        relayPort = OptionalInt.of(7413);
        assertThat(sidecarEnv(inject(pod("orders", "")))).containsEntry("FIRN_CHRONY_RELAY", "$(FIRN_NODE_IP):7413");
    }

    @Test
    void neverRunsTheSidecarAsRoot() throws Exception {
        String uid = "/spec/initContainers/0/securityContext/runAsUser";
        assertThat(inject(pod("orders", "securityContext: {runAsUser: 0}"))
                        .at(uid)
                        .asInt())
                .isEqualTo(65532);
        assertThat(inject(pod("orders", "securityContext: {runAsUser: 5}"))
                        .at(uid)
                        .isMissingNode())
                .isTrue();
    }

    @Test
    void keepsAGuaranteedPodGuaranteed() throws Exception {
        String guaranteed = "{requests: {cpu: 1000m, memory: 1Gi}, limits: {cpu: \"1\", memory: 1024Mi}}";
        ObjectNode pod = (ObjectNode) pod("orders", "");
        ((ObjectNode) pod.at("/spec/containers/0")).set("resources", yaml(guaranteed));
        assertThat(inject(pod).at("/spec/initContainers/0/resources"))
                .isEqualTo(yaml("{limits: {cpu: 250m, memory: 128Mi}, requests: {cpu: 250m, memory: 128Mi}}"));
    }

    @Test
    void annotationsOverrideResourcesAndPorts() throws Exception {
        JsonNode pod =
                inject(annotated("firn.dev/port: ' 9000 ', firn.dev/memory-request: 200Mi, firn.dev/cpu-limit: 5m"));
        JsonNode sidecar = pod.at("/spec/initContainers/0");
        assertThat(sidecar.get("resources"))
                .isEqualTo(yaml("{limits: {cpu: 5m, memory: 200Mi}, requests: {cpu: 5m, memory: 200Mi}}"));
        assertThat(sidecarEnv(pod)).containsEntry("FIRN_PORT", "9000");
        assertThat(Stream.of(
                                "/startupProbe/httpGet/port",
                                "/livenessProbe/httpGet/port",
                                "/lifecycle/preStop/httpGet/port",
                                "/ports/0/containerPort")
                        .map(path -> sidecar.at(path).asInt()))
                .containsOnly(9001);
        assertThat(pod.at("/spec/containers/0/env/1/value").asText()).isEqualTo("http://127.0.0.1:9000");
    }

    @Test
    void takesGrantsAndProbesAroundAMeshAndKeepsThePodsOwnLists() throws Exception {
        JsonNode pod = inject(annotated("config.linkerd.io/skip-outbound-ports: '3306, 25'"));
        assertThat(pod.at("/metadata/annotations")).isEqualTo(yaml("""
                {firn.dev/ids: orders, backup.velero.io/backup-volumes-excludes: firn-checkpoint,
                 config.linkerd.io/skip-outbound-ports: '3306, 25,7414', config.linkerd.io/skip-inbound-ports: '7411',
                 traffic.sidecar.istio.io/excludeOutboundPorts: '7414', traffic.sidecar.istio.io/excludeInboundPorts: '7411'}"""));
        assertThat(inject(pod)).isEqualTo(pod);
    }

    @Test
    void aSecondCallTakesItsProbesBackFromIstioAndKeepsOtherWebhooksChanges() throws Exception {
        JsonNode pod = inject(pod("orders", ""));
        ObjectNode sidecar = (ObjectNode) pod.at("/spec/initContainers/0");
        sidecar.put("image", "mirror/sidecar:1").withArray("env").add(yaml("{name: TZ, value: UTC}"));
        JsonNode wanted = pod.deepCopy();
        sidecar.findValues("httpGet")
                .forEach(it -> ((ObjectNode) it).put("port", 15020).put("path", "/app-health/firn"));

        assertThat(pod).isNotEqualTo(wanted);
        assertThat(inject(pod)).isEqualTo(wanted);
    }

    @Test
    void aPodRestoredFromAnotherClusterAndNamespaceIsAsIfItWereNew() throws Exception {
        relayPort = OptionalInt.of(7413);
        JsonNode saved = inject(pod("orders", "resources: {limits: {memory: 1Gi}}"));
        ((ObjectNode) saved.at("/spec/initContainers/0")).put("image", "elsewhere/sidecar:0");

        relayPort = OptionalInt.empty();
        ca = "another PEM";
        namespace = "staging";
        assertThat(inject(saved)).isEqualTo(inject(pod("orders", "resources: {limits: {memory: 1Gi}}")));
    }

    @Test
    void aPodWithItsOwnDnsGetsTheOperatorsFullName() throws Exception {
        assertThat(sidecarEnv(inject(pod("orders", "dnsPolicy: None"))))
                .containsEntry("FIRN_OPERATOR_URL", "https://firn-operator.firn-system.svc.corp.example:7414");
    }

    @Test
    void setsNoSeccompProfileWhereOpenShiftAdmittedThePodWithoutOne() throws Exception {
        String profile = "/spec/initContainers/0/securityContext/seccompProfile/type";
        assertThat(inject(pod("orders", "")).at(profile).asText()).isEqualTo("RuntimeDefault");
        JsonNode pod = annotated("openshift.io/scc: anyuid");
        assertThat(inject(pod).at(profile).isMissingNode()).isTrue();
        ((ObjectNode) pod.get("spec")).set("securityContext", yaml("{seccompProfile: {type: RuntimeDefault}}"));
        assertThat(inject(pod).at(profile).asText()).isEqualTo("RuntimeDefault");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {requests: {cpu: 500m, memory: 400Mi}, limits: {cpu: 900m, memory: 500Mi}} | {requests: {cpu: 510m, memory: 510Mi}, limits: {cpu: 910m, memory: 628Mi}}
            {requests: {cpu: 500m, memory: 400Mi}, limits: {cpu: 500m, memory: 400Mi}} | {requests: {cpu: 750m, memory: 528Mi}, limits: {cpu: 750m, memory: 528Mi}}
            {requests: {memory: 64Mi}}                                                 | {requests: {memory: 174Mi}}
            """)
    void addsTheSidecarsShareToPodLevelResourcesOnce(String before, String after) throws Exception {
        assertThat(inject(inject(pod("orders", "resources: " + before))).at("/spec/resources"))
                .isEqualTo(yaml(after));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {pods: 5}       | ''                                    | {requests: {cpu: 10m, memory: 110Mi}, limits: {memory: 128Mi}}
            {limits.cpu: 2} | ''                                    | {requests: {cpu: 10m, memory: 110Mi}, limits: {cpu: 250m, memory: 128Mi}}
            {limits.cpu: 2} | min: {cpu: 500m, memory: 256Mi}       | {requests: {cpu: 500m, memory: 256Mi}, limits: {cpu: 500m, memory: 256Mi}}
            {}              | max: {cpu: 200m, memory: 100Mi}       | {requests: {cpu: 10m, memory: 100Mi}, limits: {cpu: 200m, memory: 100Mi}}
            {}              | maxLimitRequestRatio: {cpu: 3, memory: 1} | {requests: {cpu: "0.084", memory: "134217728"}, limits: {cpu: 250m, memory: 128Mi}}
            """)
    void fitsTheNamespacesQuotaAndLimitRange(String hard, String range, String resources) throws Exception {
        bounds = bounds(hard, range);
        assertThat(inject(pod("orders", "")).at("/spec/initContainers/0/resources"))
                .isEqualTo(yaml(resources));
    }

    @Test
    void namesALimitRangeThatLeavesTooLittleMemory() {
        bounds = bounds("{}", "max: {memory: 64Mi}");
        assertThatThrownBy(() -> inject(pod("orders", ""))).hasMessageContaining("LimitRange to 100Mi or more");
    }

    @Test
    void addsThePullSecretsThatThePodLacks() throws Exception {
        assertThat(names(
                        inject(pod("orders", "imagePullSecrets: [{name: own}]")).at("/spec/imagePullSecrets")))
                .containsExactly("own", "pull");
        assertThat(names(inject(pod("orders", "imagePullSecrets: [{name: pull}]"))
                        .at("/spec/imagePullSecrets")))
                .containsExactly("pull");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            firn.dev/port: '80'                                | firn.dev/port is "80": use 1024 to 65533
            firn.dev/mode: gateway                             | firn.dev/mode is "gateway": use sidecar or embedded
            firn.dev/mode: embedded, firn.dev/port: '9000'     | firn.dev/port is for the sidecar
            firn.dev/mode: embedded, firn.dev/cpu-limit: '1'   | firn.dev/cpu-limit is for the sidecar
            firn.dev/cpu-request: lots                         | firn.dev/cpu-request is "lots": write a quantity
            firn.dev/memory-limit: 64Mi                        | set firn.dev/memory-limit to 100Mi or more
            firn.dev/cpu-request: '2', firn.dev/cpu-limit: '1' | firn.dev/cpu-request is above firn.dev/cpu-limit
            """)
    void deniesABadOverride(String annotations, String message) {
        assertThatThrownBy(() -> inject(annotated(annotations))).hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''        | ''                               | annotation firn.dev/ids: it lists 0 names
            $(SECRET) | ''                               | is no alias
            orders    | initContainers: [{name: firn}]   | rename yours
            orders    | hostNetwork: true                | set it to ClusterFirstWithHostNet
            orders    | initContainers: [{ports: [{containerPort: 7412}]}] | move the sidecar with the annotation firn.dev/port
            orders    | dnsPolicy: Default               | set it to ClusterFirst
            """)
    void deniesAPodWhoseSidecarCouldNotWork(String ids, String spec, String message) {
        assertThatThrownBy(() -> inject(pod(ids, spec)))
                .isInstanceOf(DeniedException.class)
                .hasMessageContaining(message);
    }

    @Test
    void anEmbeddedPodGetsNoContainerAndEachOfItsOwnBecomesAHolder() throws Exception {
        relayPort = OptionalInt.of(7413);
        JsonNode pod = inject(embedded("initContainers: [{name: istio-init}, {name: firn}]"));

        assertThat(names(pod.at("/spec/initContainers"))).containsExactly("istio-init", "firn");
        assertThat(pod.at("/spec/initContainers/0")).isEqualTo(yaml("{name: istio-init}"));
        assertThat(names(pod.at("/spec/volumes"))).containsExactly("firn-checkpoint", "firn-token");
        assertThat(names(pod.at("/spec/containers/0/volumeMounts"))).containsExactly("firn-checkpoint", "firn-token");
        assertThat(env(pod.at("/spec/containers/0")))
                .containsEntry("FIRN_MODE", "embedded")
                .containsEntry("FIRN_IDS", "orders=shop/orders")
                .containsEntry("FIRN_OPERATOR_CA", "PEM")
                .containsEntry("FIRN_TOKEN_FILE", "/var/run/secrets/firn.dev/token")
                .containsEntry("FIRN_CHECKPOINT_DIR", "/var/run/firn-checkpoint/$(FIRN_POD_UID)-app")
                .containsEntry("FIRN_CHRONY_RELAY", "$(FIRN_NODE_IP):7413")
                .doesNotContainKeys("FIRN_SOCKET", "FIRN_URL");
        assertThat(env(pod.at("/spec/initContainers/1")))
                .containsEntry("FIRN_CHECKPOINT_DIR", "/var/run/firn-checkpoint/$(FIRN_POD_UID)-firn");
        assertThat(pod.at("/spec").has("imagePullSecrets")).isFalse();
        assertThat(pod.get("metadata")).isEqualTo(yaml("""
                {labels: {firn.dev/injected: 'true', firn.dev/mode: embedded},
                 annotations: {firn.dev/ids: orders, firn.dev/mode: embedded,
                   backup.velero.io/backup-volumes-excludes: firn-checkpoint,
                   config.linkerd.io/skip-outbound-ports: '7414', traffic.sidecar.istio.io/excludeOutboundPorts: '7414'}}"""));
        assertThat(inject(pod)).isEqualTo(pod);
    }

    @Test
    void aRestoredEmbeddedPodIsAsIfItWereNewAndKeepsItsOwnVariables() throws Exception {
        JsonNode written = embedded("");
        ((ObjectNode) written.at("/spec/containers/0")).set("env", yaml("[{name: FIRN_POD_IP, value: mine}]"));
        relayPort = OptionalInt.of(7413);
        JsonNode saved = inject(written);

        relayPort = OptionalInt.empty();
        ca = "another PEM";
        namespace = "staging";
        assertThat(inject(saved)).isEqualTo(inject(written));
        assertThat(env(inject(saved).at("/spec/containers/0"))).containsEntry("FIRN_POD_IP", "mine");
    }

    @Test
    void theSidecarModeIsTheDefault() throws Exception {
        assertThat(inject(annotated("firn.dev/mode: ' sidecar '")).get("spec"))
                .isEqualTo(inject(pod("orders", "")).get("spec"));
    }

    @Test
    void deniesAPodThatWasSetUpForTheOtherMode() throws Exception {
        JsonNode withSidecar = inject(pod("orders", ""));
        assertThatThrownBy(() -> inject(inMode("embedded", withSidecar))).hasMessageContaining("sidecar already");
        JsonNode without = inject(embedded(""));
        assertThatThrownBy(() -> inject(inMode("sidecar", without))).hasMessageContaining("embedded mode before");
    }

    @Test
    void deniesAnEmbeddedPodThatListsNothingOrCannotFindTheOperator() {
        assertThatThrownBy(() -> inject(yaml("{metadata: {annotations: {firn.dev/mode: embedded}}}")))
                .hasMessageContaining("firn.dev/mode needs the annotation firn.dev/ids");
        assertThatThrownBy(() -> inject(embedded("hostNetwork: true"))).hasMessageContaining("ClusterFirstWithHostNet");
    }

    private static JsonNode embedded(String spec) {
        return inMode("embedded", pod("orders", spec));
    }

    private static JsonNode inMode(String mode, JsonNode pod) {
        ((ObjectNode) pod.at("/metadata/annotations")).put("firn.dev/mode", mode);
        return pod;
    }

    private JsonNode inject(JsonNode pod) throws DeniedException {
        String patch = PodInjector.patch(
                        new AdmittedPod(pod),
                        new BindingResolver(new ClusterCache(), namespace),
                        bounds,
                        new HolderTemplate(new Config(relayPort), ca))
                .toJson(YAML);
        return JsonPatch.apply(YAML.unmarshal(patch, JsonNode.class), pod);
    }

    private static JsonNode pod(String ids, String spec) {
        return yaml("{metadata: {annotations: {firn.dev/ids: \"%s\"}}, spec: {containers: [{name: app}], %s}}"
                .formatted(ids, spec));
    }

    private static ContainerBounds bounds(String hard, String range) {
        return ContainerBounds.of(YAML.unmarshal("spec: {hard: %s}".formatted(hard), ResourceQuota.class))
                .and(ContainerBounds.of(YAML.unmarshal(
                        "spec: {limits: [{type: Pod, max: {cpu: 1m}}, {type: Container, %s}]}".formatted(range),
                        LimitRange.class)));
    }

    private static JsonNode annotated(String more) {
        return yaml("{metadata: {annotations: {firn.dev/ids: orders, %s}}, spec: {containers: [{name: app}]}}"
                .formatted(more));
    }

    private static JsonNode yaml(String text) {
        return YAML.unmarshal("value: " + text, JsonNode.class).get("value");
    }

    private static List<String> names(JsonNode array) {
        return array.valueStream().map(item -> item.get("name").asText()).toList();
    }

    private static Map<String, String> sidecarEnv(JsonNode pod) {
        return env(pod.at("/spec/initContainers/0"));
    }

    private static Map<String, String> env(JsonNode container) {
        return container
                .get("env")
                .valueStream()
                .collect(Collectors.toMap(
                        it -> it.get("name").asText(), it -> it.path("value").asText()));
    }
}

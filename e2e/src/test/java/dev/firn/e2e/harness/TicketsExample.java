package dev.firn.e2e.harness;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.nio.file.Files;

/** The Spring service of {@code examples/tickets}, deployed and patched with that folder's own files. */
public record TicketsExample(Namespace namespace) {
    private static final String FOLDER = "examples/tickets/";

    /** Starts the service with a sidecar. The namespace needs the resources of {@code examples/shop.yaml}. */
    public static TicketsExample deploy(Namespace namespace) throws IOException {
        namespace.cluster().loadJavaToolbox();
        namespace
                .kubectl("create", "secret", "generic", "tickets", "--from-literal=firn-key=" + GatewayRelease.KEY)
                .run();
        namespace.apply(Files.readString(Command.ROOT.resolve(FOLDER + "deployment.yaml"))
                .replace("YOUR-IMAGE", JavaToolbox.IMAGE));
        TicketsExample example = new TicketsExample(namespace);
        example.awaitRollout();
        return example;
    }

    public void switchTo(String mode) {
        namespace
                .kubectl("patch", "deployment", "tickets", "--patch-file", FOLDER + mode + ".yaml")
                .run();
        awaitRollout();
    }

    public Pod pod() {
        return workload().pods().get(0);
    }

    /** Calls the service from inside its pod, and fails unless it answers with success. */
    public JsonNode call(String method, String path) {
        String body = namespace
                .exec(pod().getMetadata().getName(), "curl -fsS -X " + method + " http://127.0.0.1:8080" + path)
                .run();
        return namespace.cluster().client().getKubernetesSerialization().unmarshal(body, JsonNode.class);
    }

    private void awaitRollout() {
        namespace
                .kubectl("rollout", "status", "deployment/tickets", "--timeout=4m")
                .run();
        workload().awaitPods(1, 1);
    }

    private Workload workload() {
        return new Workload(namespace, "tickets");
    }
}

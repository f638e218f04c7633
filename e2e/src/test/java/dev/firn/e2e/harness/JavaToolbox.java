package dev.firn.e2e.harness;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import java.util.Map;

/** The image with a JVM, the Spring example and the programs of {@code dev.firn.e2e.programs}. */
public final class JavaToolbox {
    public static final String IMAGE = "localhost/firn-java-toolbox:" + Release.VERSION;

    public static final List<String> CLIENT = List.of("client", "model");
    public static final List<String> EMBEDDED = List.of("client", "model", "embedded", "issuer");

    private JavaToolbox() {}

    /** Returns the manifest of a pod that runs this shell command in the image. */
    public static String podManifest(
            String name, Map<String, String> annotations, Map<String, String> env, String command) {
        KubernetesSerialization json = new KubernetesSerialization();
        Pod pod = json.unmarshal(Namespace.podManifest(name, null), Pod.class);
        pod.getMetadata().setAnnotations(annotations);
        Container app = pod.getSpec().getContainers().get(0);
        app.setImage(IMAGE);
        app.setCommand(List.of("sh", "-c", "exec " + command));
        env.forEach((variable, value) -> app.getEnv().add(new EnvVar(variable, value, null)));
        return json.asYaml(pod);
    }

    /** Returns a shell command that runs the program with these of Firn's artifacts, and no other library. */
    public static String command(Class<?> program, List<String> artifacts) {
        StringBuilder classPath = new StringBuilder("/app/tests");
        artifacts.forEach(artifact -> classPath.append(":/app/tickets/firn-" + artifact + ".jar"));
        return "java -XX:+UseSerialGC -Xmx128m -cp " + classPath + " " + program.getName();
    }
}

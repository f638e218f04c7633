package dev.firn.e2e.harness;

import dev.firn.client.testing.Machine;
import io.fabric8.kubernetes.api.model.Pod;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Runs {@code e2e/local-cluster}. Unlike K3s, it lets tests cut the network, restore etcd and run commands on the node.
 */
public final class LocalBackend implements Backend {
    private static final String FIRST_NODE_IP = "10.244.0.1";

    /** The address at which pods reach the port given to {@link #expose}. */
    public static final String EXPOSED_AT = FIRST_NODE_IP + ":15000";

    public static final String FIRST_NODE = "local-node";
    public static final String SECOND_NODE = "local-node-2";

    private final Path state;
    private final int apiPort = Machine.freePorts();
    private final Command script;

    LocalBackend(Path dir) {
        this.state = dir.resolve("cluster");
        this.script = Command.of("e2e/local-cluster")
                .withEnvironment(Map.of("CLUSTER_STATE", state.toString(), "CLUSTER_PORT", Integer.toString(apiPort)));
    }

    @Override
    public Path start() {
        script.with("up").run();
        return state.resolve("admin.conf");
    }

    @Override
    public void load(Path imageArchive) {
        script.with("load", imageArchive.toString()).run();
    }

    @Override
    public void stop() {
        script.with("down").run();
    }

    public String dnsAddress() {
        return FIRST_NODE_IP;
    }

    public int apiPort() {
        return apiPort;
    }

    /** Returns a command that runs in the node's namespaces, where only the cluster's processes and addresses exist. */
    public Command onNode(String... words) {
        return script.with("exec").with(words);
    }

    /**
     * Runs the action while pods' packets to a port are dropped. The hook is {@code input} for the node's own ports,
     * and {@code forward} for pods' ports.
     */
    public void whileCut(String hook, int port, Runnable action) {
        whileDropping(Map.of(hook, "iifname pods tcp dport " + port), action);
    }

    /** Runs the action while no pod can connect to this port of another. Open connections keep working. */
    public void whileNoneCanConnect(int port, Runnable action) {
        whileDropping(Map.of("forward", "iifname pods tcp dport " + port + " tcp flags & (syn | ack) == syn"), action);
    }

    /** Runs the action while the API server, and the kubelet on its node, can reach only these ports of pods. */
    public void whileTheApiServerReachesOnly(List<Integer> ports, Runnable action) {
        String list = ports.stream().map(String::valueOf).collect(Collectors.joining(", "));
        whileDropping(
                Map.of("output", "ip daddr 10.244.0.2-10.244.0.254 ct direction original tcp dport != {" + list + "}"),
                action);
    }

    /** Runs the action while nothing passes between the two nodes. */
    public void whilePartitioned(Runnable action) {
        whileDropping(Map.of("prerouting", "iifname nodes", "postrouting", "oifname nodes"), action);
    }

    /** Runs the action while nothing passes between this pod and those others. */
    public void whileCutOff(Pod pod, List<Pod> others, Runnable action) {
        String pairs = others.stream()
                .map(other -> "%1$s . %2$s, %2$s . %1$s"
                        .formatted(pod.getStatus().getPodIP(), other.getStatus().getPodIP()))
                .collect(Collectors.joining(", "));
        whileDropping(Map.of("forward", "ip saddr . ip daddr {" + pairs + "}"), action);
    }

    /** Sends a signal to the main process of the pod's first container. */
    public void signal(Pod pod, String signal) {
        String id = pod.getStatus().getContainerStatuses().get(0).getContainerID();
        onNode("ctr", "tasks", "kill", "--signal=" + signal, id.replace("containerd://", ""))
                .run();
    }

    /** Kills the second node, as a power cut would. */
    public void killNode() {
        script.with("kill-node").run();
    }

    void addNode() {
        script.with("add-node").run();
    }

    private void whileDropping(Map<String, String> packetsByHook, Runnable action) {
        String chains = packetsByHook.entrySet().stream()
                .map(it -> "chain cut_%1$s { type filter hook %1$s priority -10; %2$s drop; }\n"
                        .formatted(it.getKey(), it.getValue()))
                .collect(Collectors.joining());
        onNode("nft", "-f", "-")
                .withInput("table ip chaos {\n" + chains + "}\n")
                .run();
        try {
            action.run();
        } finally {
            onNode("nft", "delete", "table", "ip", "chaos").run();
        }
    }

    /**
     * Forwards {@link #EXPOSED_AT} to a port on this machine's loopback. It goes through a socket file, since no
     * interface leaves the node.
     */
    public Command.Running expose(int port, Path socket) {
        Command.Running outer = Command.of("socat", "UNIX-LISTEN:" + socket + ",fork", "TCP:127.0.0.1:" + port)
                .start();
        Command.Running inner = onNode(
                        "socat",
                        "TCP-LISTEN:" + EXPOSED_AT.split(":", -1)[1] + ",fork,reuseaddr",
                        "UNIX-CONNECT:" + socket)
                .start();
        return () -> {
            inner.close();
            outer.close();
        };
    }

    public void signalKubelet(String signal) {
        onNode(
                        "sh",
                        "-c",
                        "kill -$0 $(cat \"$1\")",
                        signal,
                        state.resolve("kubelet.pid").toString())
                .run();
    }

    public void snapshot(Path file) {
        script.with("snapshot", file.toString()).run();
    }

    /** Restores etcd and restarts Kubernetes. Returns once the controller manager and the scheduler lead again. */
    public void restore(Path file) {
        script.with("restore", file.toString()).run();
    }

    /**
     * Restores etcd beneath the running API server. Leaders that already led when the snapshot was saved keep their
     * Leases' {@code acquireTime}.
     */
    public void swap(Path file) {
        script.with("swap", file.toString()).run();
    }
}

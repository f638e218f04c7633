package dev.firn.e2e.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.Map;

/** {@code e2e/local-cluster}, whose node tests can reach into. */
public final class LocalBackend implements Backend {
    private final Path state;
    private final int apiPort = freePort();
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

    public int apiPort() {
        return apiPort;
    }

    /** In the node's own namespaces, where only the cluster's processes and addresses exist. */
    public Command onNode(String... words) {
        return script.with("exec").with(words);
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

    public void restore(Path file) {
        script.with("restore", file.toString()).run();
    }

    private static int freePort() {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}

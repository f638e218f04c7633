package dev.firn.sidecar.testing;

import dev.firn.model.Bindings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What outlives a sidecar's process: its folders, ports and settings. */
public final class Pod {
    private final Path folder;
    private final int port = Ports.free();
    private final Map<String, String> environment = new HashMap<>();

    public Pod(Path folder, String ids, HttpsOperator operator) throws IOException {
        this.folder = folder;
        environment.putAll(operator.environment(Files.writeString(folder.resolve("token"), "pod-token")));
        environment.putAll(Map.of(
                "FIRN_IDS", Bindings.parse(ids, "shop").format(),
                "FIRN_SOCKET_DIR", folder.toString(),
                "FIRN_CHECKPOINT_DIR", folder.resolve("checkpoint").toString(),
                "FIRN_PORT", Integer.toString(port)));
    }

    public Pod with(Map<String, String> variables) {
        environment.putAll(variables);
        return this;
    }

    public MainProcess launch() throws IOException {
        return new MainProcess(folder, environment);
    }

    public MainProcess launch(List<String> command) throws IOException {
        return new MainProcess(folder, environment, command);
    }

    /** As {@link #start()}, by another command line. */
    public MainProcess start(List<String> command) throws IOException {
        return launch(command).awaitProbe(port + 1, "/startupz");
    }

    /** Returns once the application would be allowed to start. */
    public MainProcess start() throws IOException {
        return launch().awaitProbe(port + 1, "/startupz");
    }

    public int port() {
        return port;
    }

    public Path socket() {
        return folder.resolve("firn.sock");
    }

    public Path redisSocket() {
        return folder.resolve("redis.sock");
    }

    public Answer get(String target) {
        return Connection.get(socket(), target);
    }
}

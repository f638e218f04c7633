package dev.firn.bench;

import dev.firn.client.testing.Machine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** A server process to measure, with its sockets and its log in a temporary folder. */
final class ServerProcess implements AutoCloseable {
    private final Path dir = Files.createTempDirectory("firn-bench");
    private final Process process;

    private ServerProcess(List<String> command, String readyText) throws IOException {
        process = Machine.serve(command, dir, readyText);
    }

    /** Starts {@link SidecarMain} with the JVM flags of the sidecar's image. */
    static ServerProcess sidecar(Duration storeDelay) throws IOException {
        String flags = "@" + Path.of("allocator-sidecar/jvm.options").toAbsolutePath();
        String classPath = System.getProperty("java.class.path");
        return new ServerProcess(
                List.of(Machine.java(), flags, "-cp", classPath, SidecarMain.class.getName(), storeDelay.toString()),
                "Serving");
    }

    /** Starts redis-server with no persistence and no TCP port. */
    static ServerProcess redis() throws IOException {
        return new ServerProcess(
                List.of(
                        "redis-server",
                        "--port",
                        "0",
                        "--unixsocket",
                        "redis.sock",
                        "--save",
                        "",
                        "--appendonly",
                        "no"),
                "to accept connections");
    }

    Path httpSocket() {
        return dir.resolve("firn.sock");
    }

    Path redisSocket() {
        return dir.resolve("redis.sock");
    }

    @Override
    public void close() throws IOException {
        process.destroyForcibly().onExit().join();
        Machine.deleteTree(dir);
    }
}

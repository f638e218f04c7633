package dev.firn.bench;

import dev.firn.client.testing.Machine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** A server's process, with its sockets and its log in a folder of its own. */
final class Server implements AutoCloseable {
    private final Path dir = Files.createTempDirectory("firn-bench");
    private final Process process;

    private Server(List<String> command, String readyText) throws IOException {
        process = Machine.serve(command, dir, readyText);
    }

    /** With the JVM flags of the image. It serves the resources of {@link SidecarMain}. */
    static Server sidecar(Duration storeDelay) throws IOException {
        String flags = "@" + Path.of("allocator-sidecar/jvm.options").toAbsolutePath();
        String classPath = System.getProperty("java.class.path");
        return new Server(
                List.of(Machine.java(), flags, "-cp", classPath, SidecarMain.class.getName(), storeDelay.toString()),
                "Serving");
    }

    /** Without persistence, and without TCP. */
    static Server redis() throws IOException {
        return new Server(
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

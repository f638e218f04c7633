package dev.firn.bench;

import dev.firn.client.testing.Machine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A server process to measure, with its sockets and its log in a temporary folder. */
final class ServerProcess implements AutoCloseable {
    private final Path dir = Files.createTempDirectory("firn-bench");
    private final Process process;

    private ServerProcess(List<String> command, String readyText) throws IOException {
        process = Machine.serve(command, dir, readyText);
    }

    /** Starts {@link SidecarMain} with the JVM flags of the sidecar's image. */
    static ServerProcess sidecar(Duration storeDelay) throws IOException {
        return new ServerProcess(java(List.of("jvm.options"), SidecarMain.class, storeDelay), "Serving");
    }

    /** Starts {@link GatewayMain} on one core, with the JVM flags that a gateway has in its image. */
    static ServerProcess gateway(String core, int port) throws IOException {
        return new ServerProcess(
                onCore(core, java(List.of("jvm.options", "gateway.options"), GatewayMain.class, port)), "Ready");
    }

    static ServerProcess noWork(String core, int port) throws IOException {
        return new ServerProcess(onCore(core, java(List.of("jvm.options"), NoWorkServerMain.class, port)), "Serving");
    }

    /** Starts redis-server on one core, with a password and no persistence. */
    static ServerProcess redisOnTcp(String core, int port, String password) throws IOException {
        return new ServerProcess(
                onCore(
                        core,
                        List.of(
                                "redis-server",
                                "--bind",
                                "127.0.0.1",
                                "--port",
                                Integer.toString(port),
                                "--requirepass",
                                password,
                                "--save",
                                "",
                                "--appendonly",
                                "no")),
                "to accept connections");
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

    /** The CPU time of all its threads so far, in the kernel too. */
    Duration cpuTime() {
        return process.info().totalCpuDuration().orElseThrow();
    }

    @Override
    public void close() throws IOException {
        process.destroyForcibly().onExit().join();
        Machine.deleteTree(dir);
    }

    private static List<String> java(List<String> flagFiles, Class<?> main, Object argument) {
        List<String> command = new ArrayList<>(List.of(Machine.java()));
        flagFiles.forEach(
                file -> command.add("@" + Path.of("allocator-sidecar", file).toAbsolutePath()));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName(), argument.toString()));
        return command;
    }

    private static List<String> onCore(String core, List<String> command) {
        return Stream.concat(Stream.of("taskset", "-c", core), command.stream()).toList();
    }
}

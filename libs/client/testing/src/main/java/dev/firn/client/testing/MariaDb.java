package dev.firn.client.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

public final class MariaDb extends Database {
    private final Process server;

    public MariaDb() throws IOException, InterruptedException {
        super("MariaDB", "leaf");
        List<String> options = List.of(
                "--no-defaults",
                "--datadir=" + dir.resolve("data"),
                "--user=" + System.getProperty("user.name"),
                "--innodb-log-file-size=8M",
                "--innodb-flush-method=nosync",
                "--skip-name-resolve");
        Machine.run(new ProcessBuilder(
                Stream.concat(Stream.of("mariadb-install-db"), options.stream()).toList()));
        Path init = Files.writeString(dir.resolve("init.sql"), """
                CREATE DATABASE leaf CHARACTER SET utf8mb4;
                GRANT ALL ON leaf.* TO firn@'127.0.0.1' IDENTIFIED BY '%s';
                """.formatted(PASSWORD));
        List<String> command = new ArrayList<>(List.of("/usr/sbin/mariadbd"));
        command.addAll(options);
        command.addAll(List.of(
                "--bind-address=127.0.0.1",
                "--port=" + port(),
                "--socket=" + dir.resolve("socket"),
                "--init-file=" + init));
        command.addAll(List.of("--ssl-cert=" + dir.resolve("tls.crt"), "--ssl-key=" + dir.resolve("tls.key")));
        server = Machine.serve(command, dir, "ready for connections");
    }

    @Override
    public String client(String... arguments) throws IOException, InterruptedException {
        ProcessBuilder client = new ProcessBuilder(
                "mariadb",
                "--no-defaults",
                "--default-character-set=utf8mb4",
                "-h127.0.0.1",
                "-P" + port(),
                "-ufirn",
                name());
        client.command().addAll(List.of(arguments));
        client.environment().put("MYSQL_PWD", PASSWORD);
        return Machine.run(client);
    }

    @Override
    public void stop() {
        server.destroyForcibly().onExit().join();
    }
}

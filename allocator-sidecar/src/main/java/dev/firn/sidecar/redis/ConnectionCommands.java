package dev.firn.sidecar.redis;

import static dev.firn.sidecar.redis.Command.badRequest;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.model.protocol.RefusedException;
import dev.firn.sidecar.access.Access;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Answers what one client sends to set up and check its connection, and remembers what that shows of it. */
final class ConnectionCommands {
    /** The version that Firn claims, by which clients choose their commands. It is the first with HELLO. */
    private static final String REDIS_VERSION = "6.0.0";

    private static final Pattern JAVASCRIPT_CLIENTS = Pattern.compile("(ioredis|node-redis)\\b.*");

    private final Access access;
    private boolean sentAuth;
    private int protocol = 2;
    private boolean roundsIntegers;

    ConnectionCommands(Access access) {
        this.access = access;
    }

    /** Treats a client that has not sent AUTH as an anonymous caller. Call it before each command. */
    void beAnonymousUntilAuth() {
        if (!sentAuth) {
            access.presentKey(null);
        }
    }

    /** Whether the client reads an integer into a double, which would make different IDs equal. */
    boolean roundsIntegers() {
        return roundsIntegers;
    }

    /** The reply for no value, which differs between the protocol's versions. */
    byte[] nil() {
        return Resp.line(protocol == 3 ? "_" : "$-1");
    }

    /** Throws {@link RefusedException} for a command that it does not know. */
    byte[] answer(Command command) {
        return switch (command.keyword(0)) {
            case "PING" -> command.size() == 1 ? Resp.status("PONG") : echo(command);
            case "ECHO" -> echo(command);
            case "HELLO" -> hello(command);
            case "CLIENT" -> client(command);
            case "SELECT" -> select(command);
            case "INFO" ->
                Resp.string(
                        ("redis_version:" + REDIS_VERSION + "\r\nredis_mode:standalone\r\nrole:master\r\nloading:0\r\n")
                                .getBytes(UTF_8));
            case "AUTH" -> auth(command);
            case "MULTI", "EXEC", "DISCARD" ->
                throw badRequest("Firn has no transactions. Use a pipeline without one, or " + Session.BATCH + ".");
            default -> throw unknown(command.text(0));
        };
    }

    private static byte[] echo(Command command) {
        command.requireForm(command.keyword(0) + " message");
        return Resp.string(command.bytes(1));
    }

    private byte[] hello(Command command) {
        if (command.size() > 1) {
            if (!command.text(1).matches("[23]")) {
                throw badRequest("The protocol version is \"%s\". Use 2 or 3.".formatted(command.text(1)));
            }
            IntStream.of(2, 4)
                    .filter(at -> command.keyword(at).equals("AUTH"))
                    .findFirst()
                    .ifPresent(at -> logIn(command, at + 2, "HELLO 3 AUTH user key"));
            protocol = Integer.parseInt(command.text(1));
        }
        return Resp.line(String.join(
                "\r\n",
                protocol == 3 ? "%7" : "*14",
                strings("server", "firn", "version", REDIS_VERSION, "proto"),
                ":" + protocol,
                strings("id"),
                ":0",
                strings("mode", "standalone", "role", "master", "modules"),
                "*0"));
    }

    private byte[] auth(Command command) {
        logIn(command, command.size() == 3 ? 2 : 1, "AUTH key");
        return Resp.status("OK");
    }

    /** Presents the key at this index. A user name before it is ignored, since the secret alone finds the key. */
    private void logIn(Command command, int keyIndex, String usage) {
        if (!access.takesKeys()) {
            throw badRequest("Firn takes no password, since only its own pod can reach it. Connect without one.");
        }
        if (keyIndex >= command.size()) {
            throw badRequest("The key is missing. Use " + usage + ".");
        }
        sentAuth = true;
        access.presentKey(command.text(keyIndex));
        access.requireAccepted();
    }

    private byte[] client(Command command) {
        switch (command.keyword(1)) {
            case "SETNAME" -> command.requireForm("CLIENT SETNAME name");
            case "SETINFO" -> {
                command.requireForm("CLIENT SETINFO attribute value");
                roundsIntegers |= command.keyword(2).equals("LIB-NAME")
                        && JAVASCRIPT_CLIENTS.matcher(command.text(3)).matches();
            }
            default -> throw unknown(("CLIENT " + command.keyword(1)).strip());
        }
        return Resp.status("OK");
    }

    private static byte[] select(Command command) {
        command.requireForm("SELECT 0");
        if (!command.text(1).equals("0")) {
            throw badRequest("The database is \"%s\", and Firn has only one. Use 0.".formatted(command.text(1)));
        }
        return Resp.status("OK");
    }

    private static String strings(String... values) {
        return Stream.of(values)
                .map(value -> "$" + value.length() + "\r\n" + value)
                .collect(Collectors.joining("\r\n"));
    }

    private static RefusedException unknown(String name) {
        return badRequest("Firn has no command \"%s\". Use INCR name, or %s.".formatted(name, Session.BATCH));
    }
}

package dev.firn.e2e.programs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.UnknownHostException;
import java.security.Security;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Calls each replica of a gateway directly, by HTTP and by the Redis protocol, and writes a line for each call that got
 * IDs: {@code POOL REPLICA START_NS END_NS ID...}. All callers are threads of this process, so they share one clock.
 *
 * <p>The arguments are the file to write, a host name that resolves to every replica, the key, and the pools.
 */
public final class HistoryRecorder {
    private static final int TIMEOUT_MS = 3_000;
    private static final int PAUSE_MS = 20;

    @FunctionalInterface
    private interface Call {
        /** Returns the IDs, with spaces between them. */
        String draw() throws IOException;
    }

    @FunctionalInterface
    private interface Connection {
        void use() throws IOException;
    }

    private final Set<String> replicas = ConcurrentHashMap.newKeySet();
    private final PrintStream history;
    private final String key;

    private HistoryRecorder(PrintStream history, String key) {
        this.history = history;
        this.key = key;
    }

    public static void main(String[] args) throws IOException {
        Security.setProperty("networkaddress.cache.ttl", "0");
        Security.setProperty("networkaddress.cache.negative.ttl", "0");
        HistoryRecorder recorder =
                new HistoryRecorder(new PrintStream(new FileOutputStream(args[0]), true, UTF_8), args[2]);
        while (true) {
            try {
                recorder.follow(InetAddress.getAllByName(args[1]), List.of(args).subList(3, args.length));
            } catch (UnknownHostException none) {
                System.err.println("No replica is listed: " + none.getMessage());
            }
            pause(500);
        }
    }

    private void follow(InetAddress[] listed, List<String> pools) {
        List<String> addresses =
                List.of(listed).stream().map(InetAddress::getHostAddress).toList();
        replicas.retainAll(addresses);
        for (String replica : addresses) {
            if (replicas.add(replica)) {
                for (String pool : pools) {
                    keepCalling(replica, () -> record(pool, replica, () -> get(replica, pool)));
                    keepCalling(replica, () -> callByRedis(replica, pool));
                }
            }
        }
    }

    private void keepCalling(String replica, Connection connection) {
        new Thread(() -> {
                    while (replicas.contains(replica)) {
                        try {
                            connection.use();
                        } catch (IOException failed) {
                            // A call that got no ID puts no constraint on the order.
                            pause(100);
                        }
                    }
                })
                .start();
    }

    private void record(String pool, String replica, Call call) throws IOException {
        while (replicas.contains(replica)) {
            long startNs = System.nanoTime();
            String ids = call.draw();
            long endNs = System.nanoTime();
            history.print(pool + " " + replica + " " + startNs + " " + endNs + " " + ids + "\n");
            pause(PAUSE_MS);
        }
    }

    private String get(String replica, String pool) throws IOException {
        HttpURLConnection http =
                (HttpURLConnection) URI.create("http://" + replica + ":7410/v1/ids/" + pool + "?count=3")
                        .toURL()
                        .openConnection();
        http.setConnectTimeout(TIMEOUT_MS);
        http.setReadTimeout(TIMEOUT_MS);
        http.setRequestProperty("Authorization", "Bearer " + key);
        http.setRequestProperty("Accept", "text/plain");
        return new String(http.getInputStream().readAllBytes(), UTF_8).strip().replace('\n', ' ');
    }

    private void callByRedis(String replica, String pool) throws IOException {
        try (Socket socket = new Socket()) {
            socket.connect(new InetSocketAddress(replica, 7412), TIMEOUT_MS);
            socket.setSoTimeout(TIMEOUT_MS);
            BufferedReader replies = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
            send(socket, replies, "AUTH", key);
            record(pool, replica, () -> send(socket, replies, "INCR", pool));
        }
    }

    private static String send(Socket socket, BufferedReader replies, String command, String argument)
            throws IOException {
        socket.getOutputStream()
                .write(("*2\r\n$4\r\n" + command + "\r\n$" + argument.length() + "\r\n" + argument + "\r\n")
                        .getBytes(UTF_8));
        String reply = replies.readLine();
        if (reply == null || reply.startsWith("-")) {
            throw new IOException(command + " got " + reply);
        }
        return reply.substring(1);
    }

    private static void pause(int durationMs) {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(durationMs));
    }
}

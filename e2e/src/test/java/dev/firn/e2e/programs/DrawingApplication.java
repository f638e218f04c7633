package dev.firn.e2e.programs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.client.Firn;
import dev.firn.client.FirnException;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Does in Java what {@code draw.sh} does, with the same variables. It draws a last round in a shutdown hook of its own,
 * late enough that a hook of Firn's would have run by then.
 */
public final class DrawingApplication {
    public static final long LAST_ROUND = Long.MAX_VALUE;

    private static final int TIMEOUT_MS = 20_000;

    private final Firn firn = Firn.connect();
    private final String stream = Long.toString(System.nanoTime());
    private boolean stopped;

    private DrawingApplication() {}

    public static void main(String[] args) {
        DrawingApplication application = new DrawingApplication();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            pause();
            application.draw(LAST_ROUND);
        }));
        for (long round = 1; ; round++) {
            application.draw(round);
            pause();
        }
    }

    private synchronized void draw(long round) {
        if (stopped) {
            return;
        }
        stopped = round == LAST_ROUND;
        for (String name : System.getenv("NAMES").split(" ", -1)) {
            try {
                int batch = Integer.parseInt(System.getenv("BATCH"));
                handIn(name, round, 200, String.join("\n", firn.ids(name).nextStrings(batch)));
            } catch (FirnException refused) {
                handIn(name, round, 503, refused.getMessage());
            }
        }
    }

    private void handIn(String name, long round, int status, String answer) {
        URI url = URI.create("http://%s:8080/cgi-bin/put?%s,%s,%s,%d,%d,%s"
                .formatted(
                        System.getenv("COLLECTOR"),
                        System.getenv("POD_UID"),
                        System.getenv("POD"),
                        name,
                        round,
                        status,
                        stream));
        while (!post(url, answer)) {
            pause();
        }
    }

    private static boolean post(URI url, String body) {
        try {
            HttpURLConnection connection = (HttpURLConnection) url.toURL().openConnection();
            try {
                connection.setConnectTimeout(TIMEOUT_MS);
                connection.setReadTimeout(TIMEOUT_MS);
                connection.setDoOutput(true);
                connection.getOutputStream().write(body.getBytes(UTF_8));
                return connection.getResponseCode() == 200;
            } finally {
                connection.disconnect();
            }
        } catch (IOException unreachable) {
            return false;
        }
    }

    private static void pause() {
        LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(1));
    }
}

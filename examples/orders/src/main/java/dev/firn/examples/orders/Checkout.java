package dev.firn.examples.orders;

import dev.firn.client.Firn;
import dev.firn.client.FirnException;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;

/** Places one order, and retries under the same ID until the outcome is known. */
public final class Checkout {
    private static final int MAX_ATTEMPTS = 6;
    private static final Duration ATTEMPT_TIMEOUT = Duration.ofSeconds(15);
    private static final long FIRST_PAUSE_MS = 100;

    private Checkout() {}

    public static void main(String[] args) throws InterruptedException {
        if (args.length != 2) {
            System.err.println("Usage: Checkout SERVICE_URL ITEM");
            System.exit(2);
        }
        try {
            // The ID is drawn once, outside the retries. A new ID for each attempt would place a new order each time.
            long id = Firn.connect().ids("orders").nextLong();
            System.out.print(place(URI.create(args[0]), id, args[1]));
        } catch (FirnException | IOException | IllegalArgumentException failure) {
            System.err.println(failure.getMessage());
            System.exit(1);
        }
    }

    private static String place(URI service, long id, String item) throws IOException, InterruptedException {
        HttpClient http = HttpClient.newHttpClient();
        HttpRequest request = HttpRequest.newBuilder(service.resolve("/orders/" + id))
                .timeout(ATTEMPT_TIMEOUT)
                .PUT(HttpRequest.BodyPublishers.ofString(item))
                .build();
        for (int attempt = 1; ; attempt++) {
            try {
                return send(http, request);
            } catch (IOException inDoubt) {
                if (attempt == MAX_ATTEMPTS) {
                    throw new IOException(
                            "Order %d is in doubt (%s). Repeat PUT %s.".formatted(id, inDoubt, request.uri()), inDoubt);
                }
                Thread.sleep(FIRST_PAUSE_MS << (attempt - 1));
            }
        }
    }

    /** Sends one attempt. Throws {@link IOException} if its outcome is unknown. */
    private static String send(HttpClient http, HttpRequest request) throws IOException, InterruptedException {
        HttpResponse<String> reply = http.send(request, HttpResponse.BodyHandlers.ofString());
        if (reply.statusCode() >= 500) {
            throw new IOException("status " + reply.statusCode());
        }
        if (reply.statusCode() >= 300) {
            throw new IllegalArgumentException(reply.body().strip());
        }
        return reply.body();
    }
}

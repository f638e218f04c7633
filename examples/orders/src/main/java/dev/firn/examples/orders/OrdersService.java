package dev.firn.examples.orders;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.sql.SQLException;
import java.util.concurrent.Executors;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.postgresql.ds.PGSimpleDataSource;

/** Serves {@code PUT /orders/{id}}, whose body is the item. Repeating a request changes nothing. */
public final class OrdersService {
    private static final int THREADS = 16;
    private static final int DATABASE_TIMEOUT_S = 10;
    private static final int MAX_ITEM_BYTES = 200;
    private static final Pattern PATH = Pattern.compile("/orders/([0-9]{1,19})");
    private static final Pattern ITEM = Pattern.compile("[^\\p{Cc}\\uFFFD]+");

    private record Reply(int status, String text) {}

    private final Orders orders;

    private OrdersService(Orders orders) {
        this.orders = orders;
    }

    public static void main(String[] args) throws IOException, SQLException {
        String databaseUrl = System.getenv("DATABASE_URL");
        if (databaseUrl == null || args.length != 1 || !args[0].matches("[0-9]{1,5}")) {
            System.err.println("Usage: DATABASE_URL=jdbc:postgresql://... OrdersService PORT");
            System.exit(2);
            return;
        }
        PGSimpleDataSource database = new PGSimpleDataSource();
        database.setUrl(databaseUrl);
        database.setSocketTimeout(DATABASE_TIMEOUT_S);
        OrdersService service = new OrdersService(Orders.open(database));

        HttpServer server = HttpServer.create(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(args[0])), 0);
        server.createContext("/", service::handle);
        server.setExecutor(Executors.newFixedThreadPool(THREADS));
        server.start();
        System.out.println(
                "Taking orders at http://127.0.0.1:" + server.getAddress().getPort());
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            Reply reply = answer(exchange);
            byte[] body = (reply.text + "\n").getBytes(UTF_8);
            exchange.getResponseHeaders().set("Content-Type", "text/plain; charset=utf-8");
            exchange.sendResponseHeaders(reply.status, body.length);
            exchange.getResponseBody().write(body);
        }
    }

    private Reply answer(HttpExchange exchange) throws IOException {
        Matcher path = PATH.matcher(exchange.getRequestURI().getRawPath());
        // Nineteen digits always fit 64 bits. A number that needs the 64th comes out negative, and is refused below.
        long id = path.matches() ? Long.parseUnsignedLong(path.group(1)) : 0;
        if (id < 1 || !exchange.getRequestMethod().equals("PUT")) {
            return new Reply(400, "Use PUT /orders/{id}, with an ID from Firn.");
        }
        byte[] body = exchange.getRequestBody().readNBytes(MAX_ITEM_BYTES + 1);
        String item = new String(body, UTF_8).strip();
        if (body.length > MAX_ITEM_BYTES || !ITEM.matcher(item).matches()) {
            return new Reply(400, "Give the item as the body: one line of UTF-8, up to " + MAX_ITEM_BYTES + " bytes.");
        }
        return place(id, item);
    }

    private Reply place(long id, String item) {
        try {
            return switch (orders.place(id, item)) {
                case PLACED -> new Reply(201, "Order " + id + " is placed.");
                case ALREADY_PLACED -> new Reply(200, "Order " + id + " was already placed.");
                case ID_HAS_ANOTHER_ORDER -> new Reply(409, "Order " + id + " is for another item. Draw a new ID.");
            };
        } catch (SQLException inDoubt) {
            System.err.println("Order " + id + " is in doubt: SQLSTATE " + inDoubt.getSQLState());
            return new Reply(503, "The order may or may not be placed. Retry with the same ID.");
        }
    }
}

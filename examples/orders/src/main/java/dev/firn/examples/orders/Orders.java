package dev.firn.examples.orders;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;

/** Stores orders in PostgreSQL. The unique index on the ID lets only one attempt of an order succeed. */
final class Orders {
    enum Outcome {
        PLACED,
        ALREADY_PLACED,
        ID_HAS_ANOTHER_ORDER
    }

    private static final String SCHEMA = """
            CREATE TABLE IF NOT EXISTS orders (id bigint PRIMARY KEY, item text NOT NULL);
            CREATE TABLE IF NOT EXISTS sales (item text PRIMARY KEY, sold bigint NOT NULL)""";

    /**
     * This is one statement, so a sale is counted exactly when its order is stored. A concurrent attempt waits on the
     * index.
     */
    private static final String PLACE = """
            WITH placed AS (INSERT INTO orders VALUES (?, ?) ON CONFLICT (id) DO NOTHING RETURNING item)
            INSERT INTO sales SELECT item, 1 FROM placed ON CONFLICT (item) DO UPDATE SET sold = sales.sold + 1""";

    private final DataSource database;

    private Orders(DataSource database) {
        this.database = database;
    }

    static Orders open(DataSource database) throws SQLException {
        try (Connection connection = database.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute(SCHEMA);
        }
        return new Orders(database);
    }

    Outcome place(long id, String item) throws SQLException {
        try (Connection connection = database.getConnection();
                PreparedStatement place = connection.prepareStatement(PLACE);
                PreparedStatement same = connection.prepareStatement("SELECT FROM orders WHERE id = ? AND item = ?")) {
            if (bind(place, id, item).executeUpdate() == 1) {
                return Outcome.PLACED;
            }
            try (ResultSet match = bind(same, id, item).executeQuery()) {
                return match.next() ? Outcome.ALREADY_PLACED : Outcome.ID_HAS_ANOTHER_ORDER;
            }
        }
    }

    private static PreparedStatement bind(PreparedStatement statement, long id, String item) throws SQLException {
        statement.setLong(1, id);
        statement.setString(2, item);
        return statement;
    }
}

package dev.firn.sql;

import static java.util.Objects.requireNonNullElse;

import dev.firn.granter.store.Secrets;
import dev.firn.granter.store.SqlRows;
import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.Range;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.RefusedException;
import dev.firn.model.settings.SqlRow;
import java.security.cert.CertificateException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * Reserves a pool's ranges in a database row, by the same rule as Leaf: {@code max_id} is the first ID that nobody has
 * reserved.
 */
public final class JdbcRows implements SqlRows {
    /** Each host has its own threads and queue, so that a slow host delays no other. */
    private static final int THREADS_PER_HOST = 4;

    private static final int MAX_QUEUED_PER_HOST = 1_024;
    private static final int TIMEOUT_SECONDS = 3;
    private static final int DEADLINE_SECONDS = 7;

    /** The {@code max_id} of a closed row. Leaf's next reservation overflows a BIGINT, and so fails. */
    private static final long CLOSED = Long.MAX_VALUE;

    @FunctionalInterface
    private interface Transaction<T> {
        T run(Connection connection) throws SQLException;
    }

    private final Map<String, Executor> byHost;
    private final String allowRemedy;
    private final Secrets secrets;

    /**
     * Creates an instance that connects only to these hosts.
     *
     * @param allowRemedy the sentence that tells a user how to allow another host
     */
    public JdbcRows(Collection<String> hosts, String allowRemedy, Secrets secrets) {
        this.byHost = hosts.stream().distinct().collect(Collectors.toMap(host -> host, host -> threads()));
        this.allowRemedy = allowRemedy;
        this.secrets = secrets;
    }

    /** Throws {@link RefusedException} if the host is not allowed, or the credentials or the CA cannot be read. */
    @Override
    public void checkAccess(ResourceKey resource, SqlRow row) {
        executor(resource, row);
        options(resource, row);
    }

    @Override
    public CompletableFuture<Range> reserve(ResourceKey resource, SqlRow row, long counter, long size) {
        return call(
                resource,
                row,
                connection -> reserveRange(connection, row, counter, size),
                cause ->
                        "%s could not reserve IDs in %s at %s (%s). Check the database, and spec.store.sql with its tls."
                                .formatted(resource, row.table(), row.host(), cause));
    }

    @Override
    public CompletableFuture<Void> close(ResourceKey resource, SqlRow row, long start) {
        return call(
                        resource,
                        row,
                        connection -> closeBelow(connection, row, start),
                        cause -> "%s is held: it could not close its row in %s at %s (%s). Check the database."
                                .formatted(resource, row.table(), row.host(), cause))
                .thenAccept(maxId -> {
                    if (maxId != CLOSED) {
                        throw new RefusedException(Reason.FrozenSettingChanged.because(
                                "%s is held: spec.start is %d, but its row's max_id is %d, so the IDs below that may be in use. Stop whatever still draws from the row, and set spec.start to at least its max_id."
                                        .formatted(resource, start, maxId)));
                    }
                });
    }

    private <T> CompletableFuture<T> call(
            ResourceKey resource, SqlRow row, Transaction<T> transaction, UnaryOperator<String> detailOfCause) {
        Executor executor = executor(resource, row);
        JdbcConnections.Options options = options(resource, row);
        CompletableFuture<T> result = new CompletableFuture<>();
        try {
            executor.execute(() -> {
                if (!result.isDone()) {
                    try (Connection connection = JdbcConnections.open(JdbcConnections.url(row), options)) {
                        connection.setAutoCommit(false);
                        result.complete(transaction.run(connection));
                    } catch (SQLException | RuntimeException failure) {
                        result.completeExceptionally(failure);
                    }
                }
            });
        } catch (RejectedExecutionException full) {
            result.completeExceptionally(new SQLException("too many pools are waiting for it"));
        }
        return result.orTimeout(DEADLINE_SECONDS, TimeUnit.SECONDS).exceptionally(failure -> {
            throw new RefusedException(Reason.DatabaseUnavailable.because(
                    detailOfCause.apply(requireNonNullElse(failure.getMessage(), "it did not answer in time"))));
        });
    }

    /**
     * Closes the row if its {@code max_id} is at most {@code start}, and returns the {@code max_id} afterwards. A
     * deleted row counts as closed, since nobody can reserve in it.
     */
    private static long closeBelow(Connection connection, SqlRow row, long start) throws SQLException {
        try (PreparedStatement update = connection.prepareStatement(
                "UPDATE " + row.table() + " SET max_id = ? WHERE biz_tag = ? AND max_id <= ?")) {
            update.setQueryTimeout(TIMEOUT_SECONDS);
            update.setLong(1, CLOSED);
            update.setString(2, row.tag());
            update.setLong(3, start);
            update.executeUpdate();
            long maxId = maxId(connection, row).orElse(CLOSED);
            connection.commit();
            return maxId;
        }
    }

    /** Reserves a range. The update locks the row until the commit, so the select cannot see another writer's value. */
    private static Range reserveRange(Connection connection, SqlRow row, long counter, long size) throws SQLException {
        String raise =
                "UPDATE " + row.table() + " SET max_id = GREATEST(max_id, ?) + ? WHERE biz_tag = ? AND max_id < ?";
        try (PreparedStatement update = connection.prepareStatement(raise)) {
            update.setQueryTimeout(TIMEOUT_SECONDS);
            update.setLong(1, counter + 1);
            update.setLong(2, size);
            update.setString(3, row.tag());
            update.setLong(4, CLOSED);
            int rows = update.executeUpdate();
            OptionalLong end = maxId(connection, row);
            if (rows != 1 || end.isEmpty()) {
                connection.rollback();
                throw new SQLException(
                        rows == 0 && end.isPresent()
                                ? "a pool has left this row and closed it: remove spec.store, or set max_id above every ID in use"
                                : "%d rows have the biz_tag \"%s\", and there must be one".formatted(rows, row.tag()));
            }
            connection.commit();
            return new Range(end.getAsLong() - size, end.getAsLong() - 1);
        }
    }

    private static OptionalLong maxId(Connection connection, SqlRow row) throws SQLException {
        try (PreparedStatement select =
                connection.prepareStatement("SELECT max_id FROM " + row.table() + " WHERE biz_tag = ?")) {
            select.setString(1, row.tag());
            try (ResultSet result = select.executeQuery()) {
                return result.next() ? OptionalLong.of(result.getLong(1)) : OptionalLong.empty();
            }
        }
    }

    private Executor executor(ResourceKey resource, SqlRow row) {
        Executor executor = byHost.get(row.host());
        if (executor == null) {
            throw new RefusedException(
                    Reason.DatabaseUnavailable.because("spec.store.sql.host of %s is %s, which is not allowed. %s"
                            .formatted(resource, row.host(), allowRemedy)));
        }
        return executor;
    }

    private JdbcConnections.Options options(ResourceKey resource, SqlRow row) {
        // A Secret that was made from a file often ends in a line break, which is not part of the value.
        UnaryOperator<String> value =
                key -> secrets.read(resource.namespace(), row.secretName(), key).replaceFirst("[\r\n]+$", "");
        return new JdbcConnections.Options(
                Optional.of(value.apply("username")),
                Optional.of(value.apply("password")),
                Optional.of(row.tls()),
                row.caKey().map(key -> privateCa(resource, row, key)),
                TIMEOUT_SECONDS);
    }

    /** Reads the CA from the Secret. The parser's error message is dropped, since it could quote the Secret. */
    private PrivateCa privateCa(ResourceKey resource, SqlRow row, String key) {
        try {
            return PrivateCa.parse(secrets.read(resource.namespace(), row.secretName(), key));
        } catch (CertificateException unusable) {
            throw new RefusedException(Reason.SecretUnavailable.because(
                    "The key %s of Secret %s/%s must hold the database's CA, as certificates in PEM. Correct it, or spec.store.sql.caKey."
                            .formatted(key, resource.namespace(), row.secretName())));
        }
    }

    private static Executor threads() {
        ThreadPoolExecutor threads = new ThreadPoolExecutor(
                THREADS_PER_HOST, THREADS_PER_HOST, 1, TimeUnit.MINUTES, new ArrayBlockingQueue<>(MAX_QUEUED_PER_HOST));
        threads.allowCoreThreadTimeOut(true);
        return threads;
    }
}

package dev.firn.cli.importer;

import com.alibaba.druid.DbType;
import com.alibaba.druid.sql.SQLUtils;
import com.alibaba.druid.sql.ast.SQLExpr;
import com.alibaba.druid.sql.ast.SQLStatement;
import com.alibaba.druid.sql.ast.expr.SQLNullExpr;
import com.alibaba.druid.sql.ast.expr.SQLNumericLiteralExpr;
import com.alibaba.druid.sql.ast.expr.SQLTextLiteralExpr;
import com.alibaba.druid.sql.ast.statement.SQLCreateTableStatement;
import com.alibaba.druid.sql.ast.statement.SQLInsertStatement.ValuesClause;
import com.alibaba.druid.sql.ast.statement.SQLReplaceStatement;
import com.alibaba.druid.sql.ast.statement.SQLUpdateStatement;
import com.alibaba.druid.sql.dialect.mysql.ast.statement.MySqlInsertStatement;
import com.alibaba.druid.sql.dialect.mysql.ast.statement.MySqlLoadDataInFileStatement;
import dev.firn.cli.common.UserException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Reads a table from MySQL statements, as mysqldump and desktop clients write them. It only parses them, and runs none.
 *
 * @param table the table to read, which is needed only if several have the system's columns
 */
record SqlDumpReader(String name, SourceSystem source, Optional<String> table) {
    /** The size is limited because the parser keeps every value of every table in memory. */
    private static final int MAX_CHARS = 4 << 20;

    private static final String REMEDY = "dump only that table with mysqldump, or read it with --jdbc";
    private static final Pattern STATEMENT =
            Pattern.compile("(?im)^ *(CREATE TABLE|(INSERT|REPLACE)( IGNORE)? INTO)\\s");
    private static final Pattern CLIENT_MESSAGE = Pattern.compile("(?m)^(mysqldump|mariadb-dump|Warning): .*");

    private record Insert(String table, List<String> columns, List<ValuesClause> rows) {}

    /** Returns the offset of the first line that creates or fills a table. */
    static Optional<Integer> firstStatement(String text) {
        return STATEMENT.matcher(text).results().findFirst().map(MatchResult::start);
    }

    List<TableRow> rows(String text) {
        List<Insert> inserts = inserts(statements(text)).stream()
                .filter(it ->
                        table.isEmpty() || it.table.equals(unquoted(table.get().replaceFirst(".*[.]", ""))))
                .toList();
        for (Insert insert : inserts) {
            if (insert.columns.isEmpty()) {
                throw error("does not name the columns of %s: dump it with its CREATE TABLE, or with --complete-insert"
                        .formatted(insert.table));
            }
        }
        List<Insert> fitting = inserts.stream()
                .filter(it -> it.columns.containsAll(source.columns))
                .toList();
        List<String> tables = fitting.stream().map(Insert::table).distinct().toList();
        if (tables.size() != 1) {
            throw error(
                    tables.isEmpty()
                            ? "has no rows with the columns %s, as %s's table does: check the system's name and --table"
                                    .formatted(source.columns, source)
                            : "has the tables %s: choose one with --table".formatted(tables));
        }
        List<TableRow> rows = new ArrayList<>();
        for (Insert insert : fitting) {
            for (ValuesClause values : insert.rows) {
                rows.add(row(insert.columns, values.getValues(), name + ", row " + (rows.size() + 1)));
                PoolPlanner.requireWithinRowLimit(rows.size(), name);
            }
        }
        return rows;
    }

    private List<SQLStatement> statements(String text) {
        if (text.length() > MAX_CHARS) {
            throw error("is a dump of over %d characters: %s".formatted(MAX_CHARS, REMEDY));
        }
        if (text.contains("-- PostgreSQL database dump")) {
            throw error("is a dump of PostgreSQL: export the table with psql --csv, or read it with --jdbc");
        }
        if (text.matches("(?s).*-- (MySQL|MariaDB) dump \\d.*") && !text.contains("-- Dump completed")) {
            throw error("lacks mysqldump's last line, so rows may be missing: dump it again");
        }
        try {
            return SQLUtils.parseStatements(CLIENT_MESSAGE.matcher(text).replaceAll(""), DbType.mysql);
        } catch (RuntimeException | StackOverflowError malformed) {
            throw error("cannot be read as MySQL's statements (%.200s): %s".formatted(malformed.getMessage(), REMEDY));
        }
    }

    /**
     * Collects the inserts. A statement that computes values is refused, since it could leave a counter above the one
     * that is read.
     */
    private List<Insert> inserts(List<SQLStatement> statements) {
        Map<String, List<String>> created = new HashMap<>();
        List<Insert> inserts = new ArrayList<>();
        for (SQLStatement statement : statements) {
            if (statement instanceof SQLCreateTableStatement create) {
                created.put(
                        unquoted(create.getTableName()),
                        create.getColumnDefinitions().stream()
                                .map(column -> unquoted(column.getColumnName()))
                                .toList());
            } else if (statement instanceof MySqlInsertStatement insert) {
                requireLiteral(
                        insert.getQuery() == null
                                && insert.getDuplicateKeyUpdate().isEmpty(),
                        statement);
                inserts.add(insert(
                        insert.getTableName().getSimpleName(), insert.getColumns(), insert.getValuesList(), created));
            } else if (statement instanceof SQLReplaceStatement replace) {
                requireLiteral(replace.getQuery() == null, statement);
                inserts.add(insert(
                        replace.getTableName().getSimpleName(),
                        replace.getColumns(),
                        replace.getValuesList(),
                        created));
            } else {
                requireLiteral(
                        !(statement instanceof SQLUpdateStatement || statement instanceof MySqlLoadDataInFileStatement),
                        statement);
            }
        }
        return inserts;
    }

    private void requireLiteral(boolean literal, SQLStatement statement) {
        if (!literal) {
            throw error("has a statement that only a database can work out (%.100s): %s"
                    .formatted(statement.toString().replaceAll("\\s+", " "), REMEDY));
        }
    }

    private static Insert insert(
            String table, List<SQLExpr> listed, List<ValuesClause> rows, Map<String, List<String>> created) {
        List<String> columns = listed.isEmpty()
                ? created.getOrDefault(unquoted(table), List.of())
                : listed.stream().map(column -> unquoted(column.toString())).toList();
        return new Insert(unquoted(table), columns, rows);
    }

    private TableRow row(List<String> columns, List<SQLExpr> values, String location) {
        if (values.size() != columns.size()) {
            throw new UserException(
                    "%s: has %d values for %d columns: %s".formatted(location, values.size(), columns.size(), REMEDY));
        }
        Map<String, String> cells = new HashMap<>();
        for (int i = 0; i < columns.size(); i++) {
            SQLExpr value = values.get(i);
            if (value instanceof SQLTextLiteralExpr text) {
                cells.put(columns.get(i), text.getText());
            } else if (value instanceof SQLNumericLiteralExpr number) {
                cells.put(columns.get(i), number.toString());
            } else if (!(value instanceof SQLNullExpr) && source.columns.contains(columns.get(i))) {
                throw new UserException("%s: %s is %.100s, which is neither text nor a number: %s"
                        .formatted(location, columns.get(i), value, REMEDY));
            }
        }
        return new TableRow(location, cells, false);
    }

    private static String unquoted(String identifier) {
        return SQLUtils.normalize(identifier).toLowerCase(Locale.ROOT);
    }

    private UserException error(String problem) {
        return new UserException(name + ": " + problem);
    }
}

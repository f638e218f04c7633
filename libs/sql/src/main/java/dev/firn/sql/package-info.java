/** Reserves a pool's ranges in a SQL row that it shares with Leaf. Start at {@link dev.firn.sql.JdbcRows}. */
@NullMarked
package dev.firn.sql;

import org.jspecify.annotations.NullMarked;

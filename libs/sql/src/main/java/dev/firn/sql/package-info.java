/** The SQL store of pools. */
@NullMarked
package dev.firn.sql;

import org.jspecify.annotations.NullMarked;

/** Carries ledgers from one cluster to another. */
@NullMarked
package dev.firn.cli.move;

import org.jspecify.annotations.NullMarked;

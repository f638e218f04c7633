/** The {@code firn} command. Each subcommand has a package. */
@NullMarked
package dev.firn.cli;

import org.jspecify.annotations.NullMarked;

/**
 * The {@code firn} command. Its subcommands are in the packages below this one. Start at
 * {@link dev.firn.cli.FirnCommand}.
 */
@NullMarked
package dev.firn.cli;

import org.jspecify.annotations.NullMarked;

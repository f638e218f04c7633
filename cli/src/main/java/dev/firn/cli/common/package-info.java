/**
 * What every subcommand shares: output formats, time arguments, and the exception for a user's mistake. Start at
 * {@link dev.firn.cli.common.OutputOption}.
 */
@NullMarked
package dev.firn.cli.common;

import org.jspecify.annotations.NullMarked;

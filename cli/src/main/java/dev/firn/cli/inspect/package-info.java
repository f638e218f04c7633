/**
 * The commands that only read: {@code firn status}, {@code decode} and {@code range}. Start at
 * {@link dev.firn.cli.inspect.StatusCommand}.
 */
@NullMarked
package dev.firn.cli.inspect;

import org.jspecify.annotations.NullMarked;

/**
 * The setup of the JDK's logging, which writes each event as one line to standard error.
 *
 * <p>Start at {@link dev.firn.sidecar.log.ConsoleLogManager}.
 */
@NullMarked
package dev.firn.sidecar.log;

import org.jspecify.annotations.NullMarked;

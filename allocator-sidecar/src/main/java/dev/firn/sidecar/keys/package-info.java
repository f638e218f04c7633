/**
 * A gateway's keys: their file, and the names and limits of each. All but the reading of the file runs on the event loop.
 *
 * <p>Start at {@link dev.firn.sidecar.keys.KeyRegistry}.
 */
@NullMarked
package dev.firn.sidecar.keys;

import org.jspecify.annotations.NullMarked;

/**
 * Keeps checkpoints and looked-up names in a folder. It is the only part of the issuer that does I/O.
 *
 * <p>Start at {@link dev.firn.issuer.file.CheckpointFolder}.
 */
@NullMarked
package dev.firn.issuer.file;

import org.jspecify.annotations.NullMarked;

/**
 * Turns the raw 64-bit IDs that Firn issues into the public form that callers get: optionally scrambled, then written
 * in a format, within a template. A new way to write IDs is a new constant of {@link dev.firn.model.encoding.Format}.
 *
 * <p>Start at {@link dev.firn.model.encoding.IdCodec}.
 */
@NullMarked
package dev.firn.model.encoding;

import org.jspecify.annotations.NullMarked;

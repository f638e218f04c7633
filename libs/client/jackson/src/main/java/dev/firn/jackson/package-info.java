/**
 * Writes IDs as JSON strings, since JavaScript rounds numbers above 2^53. Start at {@link dev.firn.jackson.IdAsString}.
 */
@NullMarked
package dev.firn.jackson;

import org.jspecify.annotations.NullMarked;

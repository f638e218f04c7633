/** The API server as {@code core} needs it: uncached reads, and writes that are sent once. */
@NullMarked
package dev.firn.operator.kubernetes;

import org.jspecify.annotations.NullMarked;

/** The public form of IDs. */
@NullMarked
package dev.firn.model.encoding;

import org.jspecify.annotations.NullMarked;

/** The public form of IDs. */
@NullMarked
package dev.firn.core.encode;

import org.jspecify.annotations.NullMarked;

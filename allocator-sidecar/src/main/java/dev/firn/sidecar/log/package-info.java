/** The log. */
@NullMarked
package dev.firn.sidecar.log;

import org.jspecify.annotations.NullMarked;

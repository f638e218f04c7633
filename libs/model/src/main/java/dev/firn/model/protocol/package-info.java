/** The messages between sidecar and operator. Any of them may be lost, late or repeated. */
@NullMarked
package dev.firn.model.protocol;

import org.jspecify.annotations.NullMarked;

/** {@code firn dev}: the operator's rules and the sidecar in one process, over a folder. */
@NullMarked
package dev.firn.cli.dev;

import org.jspecify.annotations.NullMarked;

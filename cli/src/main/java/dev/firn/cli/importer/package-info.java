/** Turns another system's table into manifests. */
@NullMarked
package dev.firn.cli.importer;

import org.jspecify.annotations.NullMarked;

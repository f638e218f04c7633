/**
 * {@code firn dev}, which runs the granter and the sidecar in one process, with their state in a folder. Start at
 * {@link dev.firn.cli.dev.DevCommand}.
 */
@NullMarked
package dev.firn.cli.dev;

import org.jspecify.annotations.NullMarked;

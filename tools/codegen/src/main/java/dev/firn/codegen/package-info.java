/**
 * Generates the checked-in files that derive from the Java types and from the version. Only the build runs this code. Start at
 * {@link dev.firn.codegen.GeneratedFiles}.
 */
@NullMarked
package dev.firn.codegen;

import org.jspecify.annotations.NullMarked;

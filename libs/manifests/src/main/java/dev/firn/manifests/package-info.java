/**
 * Reads Firn's resources from files, so that {@code firn dev} and {@code firn-test} can serve IDs with no cluster.
 * Start at {@link dev.firn.manifests.ManifestLoader}.
 */
@NullMarked
package dev.firn.manifests;

import org.jspecify.annotations.NullMarked;

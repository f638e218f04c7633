/** Firn's resources as files declare them, for serving IDs with no cluster. */
@NullMarked
package dev.firn.manifests;

import org.jspecify.annotations.NullMarked;

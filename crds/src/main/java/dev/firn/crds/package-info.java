/** Firn's Kubernetes objects, and how each maps to the values of {@code core}. */
@NullMarked
package dev.firn.crds;

import org.jspecify.annotations.NullMarked;

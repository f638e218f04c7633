/** Firn's beans for Quarkus. */
@NullMarked
package dev.firn.quarkus;

import org.jspecify.annotations.NullMarked;

/** An application with no configuration of its own for Firn. */
@NullMarked
package dev.firn.quarkus.shop;

import org.jspecify.annotations.NullMarked;

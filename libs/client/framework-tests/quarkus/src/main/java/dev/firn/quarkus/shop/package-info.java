/**
 * A test application that uses firn-quarkus with no configuration of its own. Start at
 * {@link dev.firn.quarkus.shop.Shop}.
 */
@NullMarked
package dev.firn.quarkus.shop;

import org.jspecify.annotations.NullMarked;

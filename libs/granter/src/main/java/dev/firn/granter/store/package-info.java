/** The state that outlives processes, and the compare-and-swap store that holds it. */
@NullMarked
package dev.firn.granter.store;

import org.jspecify.annotations.NullMarked;

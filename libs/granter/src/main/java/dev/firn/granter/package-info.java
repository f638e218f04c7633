/** The operator's side of the grant protocol: reserve by compare-and-swap, and only then reply. */
@NullMarked
package dev.firn.granter;

import org.jspecify.annotations.NullMarked;

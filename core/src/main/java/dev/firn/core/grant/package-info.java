/** The operator's side of the grant protocol: reserve by compare-and-swap, and only then reply. */
@NullMarked
package dev.firn.core.grant;

import org.jspecify.annotations.NullMarked;

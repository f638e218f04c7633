/** How the issuer reaches the operator. */
@NullMarked
package dev.firn.issuer.transport;

import org.jspecify.annotations.NullMarked;

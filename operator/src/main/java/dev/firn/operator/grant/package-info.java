/** The endpoint that sidecars call. */
@NullMarked
package dev.firn.operator.grant;

import org.jspecify.annotations.NullMarked;

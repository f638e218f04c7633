/** The endpoint at which sidecars ask for grants. Start at {@link GrantEndpoint}. */
@NullMarked
package dev.firn.operator.grant;

import org.jspecify.annotations.NullMarked;

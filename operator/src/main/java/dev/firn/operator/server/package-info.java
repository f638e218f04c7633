/** The two HTTPS ports, for sidecars and for the webhook. Start at {@link HttpsServers}. */
@NullMarked
package dev.firn.operator.server;

import org.jspecify.annotations.NullMarked;

/**
 * A small HTTP/1.1 client with a deadline on every wait, over a Unix socket, TCP or TLS. It is public only for {@code
 * firn-embedded}, and may change in any release.
 *
 * <p>Start at {@link dev.firn.client.http.HttpSession}.
 */
@NullMarked
package dev.firn.client.http;

import org.jspecify.annotations.NullMarked;

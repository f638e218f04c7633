/**
 * Runs Firn's issuer inside an application's JVM, which is then a holder as a sidecar is. Applications use it through
 * {@link dev.firn.client.Firn}, and call nothing here.
 *
 * <p>Start at {@link dev.firn.embedded.EmbeddedHolder}.
 */
@NullMarked
package dev.firn.embedded;

import org.jspecify.annotations.NullMarked;

/** Firn's Java client. Start at {@link dev.firn.client.Firn}. */
@NullMarked
package dev.firn.client;

import org.jspecify.annotations.NullMarked;

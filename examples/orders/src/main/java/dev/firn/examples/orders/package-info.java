/**
 * An example that uses the ID as an idempotency key: the caller draws it once, the service stores it under a unique
 * index, and retries are safe. Start at {@link dev.firn.examples.orders.Checkout}.
 */
@NullMarked
package dev.firn.examples.orders;

import org.jspecify.annotations.NullMarked;

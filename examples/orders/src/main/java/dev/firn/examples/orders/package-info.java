/** The ID as an idempotency key: drawn once, stored under a unique index, and retried safely. */
@NullMarked
package dev.firn.examples.orders;

import org.jspecify.annotations.NullMarked;

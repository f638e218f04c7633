/**
 * Real sidecars and databases for the tests of the client, its adapters and the example, and for the benchmarks. Start
 * at {@link dev.firn.client.testing.FirnDev}.
 */
@NullMarked
package dev.firn.client.testing;

import org.jspecify.annotations.NullMarked;

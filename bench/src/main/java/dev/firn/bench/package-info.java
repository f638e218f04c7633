/**
 * The benchmarks behind {@code bench/run}. Each measures Firn beside a peer in the same run. Start at
 * {@link dev.firn.bench.Main}.
 */
@NullMarked
package dev.firn.bench;

import org.jspecify.annotations.NullMarked;

/** Benchmarks. Each {@link dev.firn.bench.Group} measures Firn beside a peer in the same run. */
@NullMarked
package dev.firn.bench;

import org.jspecify.annotations.NullMarked;

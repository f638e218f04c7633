/** Real servers for the tests of the client, its adapters and the example, and for the benchmarks. */
@NullMarked
package dev.firn.client.testing;

import org.jspecify.annotations.NullMarked;

/** What the protocols share about connections. */
@NullMarked
package dev.firn.sidecar.net;

import org.jspecify.annotations.NullMarked;

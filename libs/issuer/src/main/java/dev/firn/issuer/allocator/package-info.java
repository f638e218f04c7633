/** The sidecar's side: turns grants into IDs, in memory, behind a checkpoint. */
@NullMarked
package dev.firn.issuer.allocator;

import org.jspecify.annotations.NullMarked;

/** The sidecar's side: turns grants into IDs, in memory, behind a checkpoint. */
@NullMarked
package dev.firn.core.issue;

import org.jspecify.annotations.NullMarked;

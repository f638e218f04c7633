/** Turns requests for IDs into batches, whatever protocol they came by. All of it runs on the event loop. */
@NullMarked
package dev.firn.issuer.queue;

import org.jspecify.annotations.NullMarked;

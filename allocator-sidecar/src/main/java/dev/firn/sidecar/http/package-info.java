/** The HTTP API and the status port. All of it runs on the event loop. */
@NullMarked
package dev.firn.sidecar.http;

import org.jspecify.annotations.NullMarked;

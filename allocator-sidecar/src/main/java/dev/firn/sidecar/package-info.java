/** Starts the sidecar and ties it to its pod: settings, sockets, the checkpoint folder and the operator. */
@NullMarked
package dev.firn.sidecar;

import org.jspecify.annotations.NullMarked;

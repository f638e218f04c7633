/** Reading a cluster through a kube context. */
@NullMarked
package dev.firn.cli.cluster;

import org.jspecify.annotations.NullMarked;

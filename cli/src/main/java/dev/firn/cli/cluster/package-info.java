/**
 * Connects to a cluster through a kube context, and reads Firn's objects. Start at
 * {@link dev.firn.cli.cluster.ClusterOptions}.
 */
@NullMarked
package dev.firn.cli.cluster;

import org.jspecify.annotations.NullMarked;

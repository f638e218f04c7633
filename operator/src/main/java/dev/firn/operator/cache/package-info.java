/**
 * This replica's copy of the cluster's objects, which the Operator SDK's informers fill. Start at {@link ClusterCache}.
 */
@NullMarked
package dev.firn.operator.cache;

import org.jspecify.annotations.NullMarked;

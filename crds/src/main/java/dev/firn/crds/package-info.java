/**
 * Firn's Kubernetes objects, and their conversion to and from the values of the model and the granter. The build
 * generates the chart's CRDs from these types. Start at {@link dev.firn.crds.FirnResource}.
 */
@NullMarked
package dev.firn.crds;

import org.jspecify.annotations.NullMarked;

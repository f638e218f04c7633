/**
 * The admission webhook that adds the sidecar to annotated pods. It allocates nothing, because a pod has no UID yet.
 * Start at {@link SidecarInjector}.
 */
@NullMarked
package dev.firn.operator.inject;

import org.jspecify.annotations.NullMarked;

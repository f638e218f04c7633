/** The webhook that adds the sidecar to annotated pods. It allocates nothing: a pod has no UID yet. */
@NullMarked
package dev.firn.operator.inject;

import org.jspecify.annotations.NullMarked;

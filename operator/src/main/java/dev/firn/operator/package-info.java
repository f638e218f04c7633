/**
 * The operator. Every replica grants IDs, injects sidecars and reconciles, and there is no leader. This package only
 * assembles and starts the others. Start at {@link OperatorBeans}.
 */
@NullMarked
package dev.firn.operator;

import org.jspecify.annotations.NullMarked;

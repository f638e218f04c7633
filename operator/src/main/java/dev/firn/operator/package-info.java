/** The operator. Every replica grants, injects and reconciles; there is no leader. */
@NullMarked
package dev.firn.operator;

import org.jspecify.annotations.NullMarked;

/**
 * Answers holders' requests for grants. A holder is one sidecar, and a grant is what it may issue from: a range of a
 * pool, or a workerId for a span of time. Every grant is first reserved by a compare-and-swap write, and only then
 * sent.
 *
 * <p>Start at {@link dev.firn.granter.Granter}.
 */
@NullMarked
package dev.firn.granter;

import org.jspecify.annotations.NullMarked;

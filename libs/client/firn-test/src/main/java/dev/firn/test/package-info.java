/** Serves IDs to an application's tests, from its own manifests. Start at {@link dev.firn.test.TestFirn}. */
@NullMarked
package dev.firn.test;

import org.jspecify.annotations.NullMarked;

/** IDs for an application's tests. Start at {@link dev.firn.test.TestFirn}. */
@NullMarked
package dev.firn.test;

import org.jspecify.annotations.NullMarked;

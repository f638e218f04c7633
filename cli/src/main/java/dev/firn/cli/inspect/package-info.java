/** Commands that only read: status, decode and range. */
@NullMarked
package dev.firn.cli.inspect;

import org.jspecify.annotations.NullMarked;

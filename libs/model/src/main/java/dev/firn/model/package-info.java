/** What every part of Firn shares. Nothing under this package does I/O: clock, randomness and store are passed in. */
@NullMarked
package dev.firn.model;

import org.jspecify.annotations.NullMarked;

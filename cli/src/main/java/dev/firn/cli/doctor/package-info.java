/** Finds what is wrong with an installation. */
@NullMarked
package dev.firn.cli.doctor;

import org.jspecify.annotations.NullMarked;

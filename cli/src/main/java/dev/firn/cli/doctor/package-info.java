/**
 * {@code firn doctor}, which finds what is wrong with an installation. Start at
 * {@link dev.firn.cli.doctor.DoctorCommand}.
 */
@NullMarked
package dev.firn.cli.doctor;

import org.jspecify.annotations.NullMarked;

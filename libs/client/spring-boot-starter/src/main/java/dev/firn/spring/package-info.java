/** Firn's auto-configuration for Spring Boot. */
@NullMarked
package dev.firn.spring;

import org.jspecify.annotations.NullMarked;

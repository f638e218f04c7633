/** Firn's auto-configuration for Spring Boot 3 and 4. Start at {@link dev.firn.spring.FirnAutoConfiguration}. */
@NullMarked
package dev.firn.spring;

import org.jspecify.annotations.NullMarked;

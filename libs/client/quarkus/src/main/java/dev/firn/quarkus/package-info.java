/** An injectable client and a health check for Quarkus. Start at {@link dev.firn.quarkus.FirnProducer}. */
@NullMarked
package dev.firn.quarkus;

import org.jspecify.annotations.NullMarked;

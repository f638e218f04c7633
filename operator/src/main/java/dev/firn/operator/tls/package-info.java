/** The operator makes its own certificates, so that the chart renders nothing random. Start at {@link CaManager}. */
@NullMarked
package dev.firn.operator.tls;

import org.jspecify.annotations.NullMarked;

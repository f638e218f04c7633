/** The operator's own certificates, so that the chart renders nothing random. */
@NullMarked
package dev.firn.operator.tls;

import org.jspecify.annotations.NullMarked;

/** The settings that the Helm chart gives the operator. Start at {@link OperatorConfig}. */
@NullMarked
package dev.firn.operator.config;

import org.jspecify.annotations.NullMarked;

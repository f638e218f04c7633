/**
 * A resource's spec with its defaults filled in. Each constructor checks its fields, so every value here is valid.
 *
 * <p>Start at {@link dev.firn.model.settings.Settings}.
 */
@NullMarked
package dev.firn.model.settings;

import org.jspecify.annotations.NullMarked;

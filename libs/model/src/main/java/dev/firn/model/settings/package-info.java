/** A resource's spec with its defaults filled in. Every value here is valid by construction. */
@NullMarked
package dev.firn.model.settings;

import org.jspecify.annotations.NullMarked;

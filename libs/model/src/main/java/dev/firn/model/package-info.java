/**
 * The values and small helpers that every part of Firn shares. Nothing in this module does I/O, and it needs only the
 * JDK.
 *
 * <p>Start at {@link dev.firn.model.ResourceKey}, which names a resource, and {@link dev.firn.model.Bindings}, which
 * says under which names a pod draws from resources.
 */
@NullMarked
package dev.firn.model;

import org.jspecify.annotations.NullMarked;

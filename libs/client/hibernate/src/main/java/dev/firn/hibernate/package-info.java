/** Fills Hibernate entities' identifiers from Firn. Start at {@link dev.firn.hibernate.FirnId}. */
@NullMarked
package dev.firn.hibernate;

import org.jspecify.annotations.NullMarked;

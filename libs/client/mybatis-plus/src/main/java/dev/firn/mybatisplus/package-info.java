/** Fills MyBatis-Plus entities' keys from Firn. Start at {@link dev.firn.mybatisplus.FirnIdentifierGenerator}. */
@NullMarked
package dev.firn.mybatisplus;

import org.jspecify.annotations.NullMarked;

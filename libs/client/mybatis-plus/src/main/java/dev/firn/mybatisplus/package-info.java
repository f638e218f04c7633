/** MyBatis-Plus keys from Firn. */
@NullMarked
package dev.firn.mybatisplus;

import org.jspecify.annotations.NullMarked;

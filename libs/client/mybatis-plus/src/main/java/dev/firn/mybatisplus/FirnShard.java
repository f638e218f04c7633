package dev.firn.mybatisplus;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks the field that gives the shard of an entity's key, for a generator with {@code layout.shardBits}. It holds a whole
 * number from 0 up, or its digits, and must be set before the entity is inserted.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.FIELD)
public @interface FirnShard {}

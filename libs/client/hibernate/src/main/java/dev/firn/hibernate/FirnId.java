package dev.firn.hibernate;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.hibernate.annotations.IdGeneratorType;
import org.hibernate.annotations.ValueGenerationType;

/**
 * Fills an {@code @Id} when its entity is persisted, or any other field when its row is inserted. The field's type must
 * be {@code Long}, {@code String} or, for a pool whose IDs fit, {@code Integer}, or a matching primitive. An ID that
 * the application has already set is kept, so that it can serve as an idempotency key.
 */
@Documented
@IdGeneratorType(FirnIdGenerator.class)
@ValueGenerationType(generatedBy = FirnIdGenerator.class)
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.METHOD})
public @interface FirnId {
    /** The name to draw from, as in the pod's {@code firn.dev/ids} annotation. */
    String value();

    /**
     * Whether to draw through {@link dev.firn.client.Firn#rawIds}. If false, a number is not drawn from a scrambled
     * resource.
     */
    boolean rawIds() default false;

    /**
     * Whether a {@code String} gets the {@link dev.firn.client.Ids#nextString public form} instead of the raw ID's
     * digits.
     */
    boolean publicForm() default false;

    /**
     * The entity's property that gives the shard, for a generator with {@code layout.shardBits}. It holds a whole number
     * from 0 up, its digits, or an entity with such a key. A property of an embeddable is written as {@code owner.userId}.
     */
    String shardBy() default "";
}

package dev.firn.hibernate;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.hibernate.annotations.IdGeneratorType;
import org.hibernate.annotations.ValueGenerationType;

/**
 * Fills an {@code @Id} when its entity is persisted, or any other field when its row is inserted. The type is {@code Long},
 * {@code String} or, for a pool that fits, {@code Integer}, or their primitives. An ID that the application has already
 * set is kept, so that it can serve as an idempotency key.
 */
@Documented
@IdGeneratorType(FirnIdGenerator.class)
@ValueGenerationType(generatedBy = FirnIdGenerator.class)
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.METHOD})
public @interface FirnId {
    /** The name to draw from, as in the pod's {@code firn.dev/ids} annotation. */
    String value();

    /** Whether to draw by {@link dev.firn.client.Firn#rawIds}. Without it, a scrambled resource is refused. */
    boolean rawIds() default false;

    /** Whether a {@code String} takes the {@link dev.firn.client.Ids#nextString public form}, and not the raw ID's digits. */
    boolean publicForm() default false;
}

package dev.firn.model.testing;

import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Says that this test fails when a safety rule is broken. The simulation's {@code MutantTest} checks that it does. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@Repeatable(Catches.All.class)
public @interface Catches {
    /** The name of the mutant that breaks the rule. */
    String value();

    /** Text that the failure's message must contain. */
    String failure() default "Duplicate";

    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.METHOD)
    @interface All {
        Catches[] value();
    }
}

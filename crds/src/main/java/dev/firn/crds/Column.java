package dev.firn.crds;

import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** A column of {@code kubectl get}. Unlike Fabric8's own annotation, it keeps the order in which they are written. */
@Retention(RetentionPolicy.RUNTIME)
@Repeatable(Column.All.class)
public @interface Column {
    String READY = ".status.conditions[?(@.type==\"Ready\")]";

    String name();

    String path();

    String type() default "string";

    /** Shown only by {@code -o wide}. */
    boolean wide() default false;

    @Retention(RetentionPolicy.RUNTIME)
    @interface All {
        Column[] value();
    }
}

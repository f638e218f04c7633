package dev.firn.crds;

import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/**
 * Declares a column of {@code kubectl get}. Unlike with Fabric8's own annotation, the columns keep the order in which
 * they are declared.
 */
@Retention(RetentionPolicy.RUNTIME)
@Repeatable(KubectlColumn.All.class)
public @interface KubectlColumn {
    String READY = ".status.conditions[?(@.type==\"Ready\")]";

    String name();

    String path();

    String type() default "string";

    /** Whether only {@code -o wide} shows the column. */
    boolean wide() default false;

    @Retention(RetentionPolicy.RUNTIME)
    @interface All {
        KubectlColumn[] value();
    }
}

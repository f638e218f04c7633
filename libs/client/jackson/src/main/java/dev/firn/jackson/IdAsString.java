package dev.firn.jackson;

import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes Jackson 2 or 3 write a field, getter or record component as a string. It applies to a {@code long} or
 * {@code Long}, or an array, collection, map or optional of them. Jackson reads both strings and numbers back.
 */
@Documented
@JacksonAnnotationsInside
// The JVM ignores whichever of these two annotations is not on the class path.
@com.fasterxml.jackson.databind.annotation.JsonSerialize(using = Jackson2Strings.Serializer.class)
@tools.jackson.databind.annotation.JsonSerialize(using = Jackson3Strings.Serializer.class)
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.METHOD, ElementType.ANNOTATION_TYPE})
public @interface IdAsString {}

package shop;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

@Retention(RetentionPolicy.RUNTIME)
public @interface Tag {
    String value();

    int[] sizes() default {};

    Level level() default Level.LOW;

    Class<?> type() default void.class;

    Deprecated inner() default @Deprecated;
}

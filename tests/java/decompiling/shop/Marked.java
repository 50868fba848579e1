package shop;

import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

@Target(ElementType.TYPE_USE)
@interface Marked {
    /** How strongly. */
    int value() default 1;
}

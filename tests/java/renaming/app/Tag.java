package app;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

@Retention(RetentionPolicy.RUNTIME)
@interface Tag {
    Level level();

    Note[] notes();

    Class<?> type();

    @interface Note {
        String text();
    }
}

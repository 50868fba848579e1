package zoo;

import java.io.*;
import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.function.*;

/** Uses each feature that finds a name at run time, and prints nothing that a rename may change. */
public class Main {
    enum Diet { MEAT, PLANTS }

    @Retention(RetentionPolicy.RUNTIME)
    @interface Keeper { String keeper() default "keeper"; }

    @Retention(RetentionPolicy.RUNTIME)
    @Target({ElementType.TYPE, ElementType.TYPE_USE, ElementType.PARAMETER})
    @interface Fed {
        Diet diet() default Diet.PLANTS;
        Class<?> by() default Lion.class;
        Keeper[] keepers() default {};
    }

    sealed interface Animal permits Lion, Zebra { int legs(); }

    @Fed(diet = Diet.MEAT, by = Zebra.class, keepers = @Keeper(keeper = "legs"))
    static final class Lion implements Animal { public int legs() { return 4; } }

    record Zebra(int stripes, List<Lion> fears) implements Animal, Serializable { public int legs() { return stripes / 10; } }

    interface Trick extends Serializable { String perform(String prop); }

    interface Show extends Serializable { String perform(String prop); }

    static class Cage<LOCK extends Animal> { class Door<T> {} }

    Cage<Lion>.Door<Zebra> door;
    List<@Fed(diet = Diet.MEAT) Lion> pride;

    static String roar(String prop) { return prop + "!"; }

    @SuppressWarnings("unchecked")
    static <T> T copy(T value) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) { out.writeObject(value); }
        return (T) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    static long weigh(long grams, String unit) {
        StringBuilder label = new StringBuilder(unit);
        int size = label.length();
        return grams * size + label.append(size).length();
    }

    public static void main(String[] args) throws Exception {
        Fed fed = Lion.class.getAnnotation(Fed.class);
        System.out.println(fed.diet() + " " + (fed.by() == Zebra.class) + " " + fed.keepers()[0].keeper());
        long count = args.length + 3;
        char mark = (char) ('a' + args.length);
        int[] sizes = {7};
        Diet diet = Diet.valueOf("MEAT");
        Trick trick = prop -> prop + count + mark + sizes[0] + diet;
        System.out.println(copy(trick).perform("ball") + copy((Show) Main::roar).perform("roar"));
        System.out.println(copy((Trick) Main::roar).perform("perform") + copy((Show) String::trim).perform(" x "));
        Zebra zebra = copy(new Zebra(40, List.of()));
        System.out.println(zebra.equals(new Zebra(40, List.of())) + " " + ((ToIntFunction<Animal>) Animal::legs).applyAsInt(zebra));
        RecordComponent stripes = Zebra.class.getRecordComponents()[0];
        System.out.println(stripes.getAccessor().invoke(zebra) + " " + zebra.toString().contains(stripes.getName() + "=40"));
        System.out.println(Arrays.asList(Animal.class.getPermittedSubclasses()).contains(Zebra.class));
        for (Field field : Main.class.getDeclaredFields()) {
            AnnotatedType argument = ((AnnotatedParameterizedType) field.getAnnotatedType()).getAnnotatedActualTypeArguments()[0];
            System.out.println((argument.getType() == Lion.class) + " " + argument.isAnnotationPresent(Fed.class));
        }
        class Visitor {}
        System.out.println(Visitor.class.getEnclosingMethod().getParameterCount() + " " + Lion.class.isNestmateOf(Main.class));
        System.out.println(Lion.class.getName().endsWith(Lion.class.getSimpleName()) + " " + weigh(5, "kg"));
        switch (diet) {
            case MEAT -> System.out.println("meat");
            case PLANTS -> System.out.println("plants");
        }
    }
}

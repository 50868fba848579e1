package zoo;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

@Zoo.Tag(name = "main", sizes = {1, 2}, diet = Zoo.Diet.MEAT, kind = String[].class, inner = @Zoo.Note("n"), open = true, mark = 'x', rate = 0.1f)
public class Zoo {
    public static final String ODD = "nul\0 smile\uD83D\uDE00 lone\uD800 é";
    public static final long BIG = Long.MIN_VALUE;
    public static final float RATE = 0.1f;
    public static final boolean OPEN = true;
    public static final char MARK = 'x';
    public static final int MAGIC = 0xCAFEBABE;
    private List<Cat> cats = new ArrayList<>();

    public enum Diet { MEAT, GRASS }

    @interface Note { String value() default "by default"; }

    @Retention(RetentionPolicy.RUNTIME)
    @interface Tag { String name(); int[] sizes(); Diet diet(); Class<?> kind(); Note inner(); boolean open(); char mark(); float rate(); }

    public interface Sized { int size(); default String label() { return "sized"; } }
    public interface Boxed extends Sized { default String label() { return "boxed"; } }
    public static class Pen extends ArrayList<Animal> implements Sized, Boxed {}
    private record Ticket(int price) {}

    public abstract static class Animal implements Comparable<Animal> {
        public abstract String sound();
        public void sleep() {}
        void groom() {}
        public int compareTo(Animal other) { return 0; }
    }

    public static class Cat extends Animal {
        public String sound() { return "meow"; }
        public void groom() {}
    }

    public static class Lion extends Cat {
        public String sound() { return super.sound(); }
        public void sleep() { super.sleep(); }
    }

    public static class Dog extends Animal {
        public String sound() { return "woof"; }
    }

    static String hear(Animal animal) { return animal.sound(); }
    static String hear(Cat cat) {
        return cat.sound();
    }
    static void rest(Dog dog) { dog.sleep(); }
    static void groom(Animal animal) { animal.groom(); }
    static int measure(Sized sized) { return sized.size(); }
    static String label(Pen pen) { return pen.label(); }
    static Function<Cat, String> reference() { return Cat::sound; }
    static Supplier<Dog> constructor() { return Dog::new; }
    static Runnable lambda() { return () -> rest(null); }
    static int[] copy(int[] values) { return values.clone(); }
    static int handle(MethodHandle handle) throws Throwable { return (int) handle.invokeExact("x"); }
    static void launch(@Note("command") String... command) throws Exception { Runtime.getRuntime().exec(command); }
    String greet(String name) { cats = null; return "Hello, " + name + "! \1"; }

    public static void main(String[] arguments) {
        hear((Animal) new Lion());
    }
}

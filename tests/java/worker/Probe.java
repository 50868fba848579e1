package jarlab;

import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/** An engine that does to the worker what real ones may. */
public final class Probe {
    public static Object echo(Map<String, Object> request, Function<String, byte[]> classes, Consumer<Object> emit)
            throws Exception {
        System.out.println("noise on standard output");
        emit.accept(List.of(System.in.read(), new int[] {-1, 2}));
        emit.accept(classes.apply("a/B"));
        emit.accept(classes.apply("missing"));
        return request;
    }

    public static Object pid(Map<String, Object> request, Function<String, byte[]> classes, Consumer<Object> emit) {
        return ProcessHandle.current().pid();
    }

    public static Object spin(Map<String, Object> request, Function<String, byte[]> classes, Consumer<Object> emit)
            throws InterruptedException {
        emit.accept(ProcessHandle.current().pid());
        while (true) {
            Thread.sleep(1000);
        }
    }

    public static Object fail(Map<String, Object> request, Function<String, byte[]> classes, Consumer<Object> emit) {
        throw new IllegalStateException("no good");
    }

    public static Object halt(Map<String, Object> request, Function<String, byte[]> classes, Consumer<Object> emit) {
        System.err.println("last words");
        Runtime.getRuntime().halt(3);
        return null;
    }
}

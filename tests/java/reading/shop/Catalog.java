package shop;

import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Map;

@Tag(value = "catalog", sizes = {1, 2}, level = Level.HIGH, type = String[].class, inner = @Deprecated(since = "9"))
public abstract class Catalog<K extends Comparable<? super K> & Serializable, V> implements Iterable<V> {
    public static final int LIMIT = 10;
    public static final long BIG = 9007199254740993L;
    public static final float RATIO = 0.1f;
    public static final double NOTHING = Double.NaN;
    public static final char QUOTE = '\'';
    public static final boolean OPEN = true;
    public static final String GREETING = "h\u00e9 \"you\"\n\u001b[2J\ud800\\";
    protected volatile Map.Entry<K, List<? extends V>>[] entries;
    transient int hits;
    private Catalog<K, V>.Page<String> page;

    protected Catalog(long seed, double scale, String title) throws IOException {}

    @SafeVarargs
    public static <T, E extends Exception> List<T> of(int first, T... rest) throws E, IOException {
        return null;
    }

    public synchronized java.util.Date between(java.sql.Date from, @Tag("to") int to) {
        Runnable counted = () -> hits++;
        class Local {
            Local(int step) {
                hits += step + to;
            }
        }
        new Local(1);
        return null;
    }

    public @Maybe String find(List<@Maybe K> keys, @Maybe String @Maybe [] names) {
        return null;
    }

    public abstract void clear(int generation);

    private native int address();

    public class Page<T> {
        public Page(@Tag("rows") List<T> rows, int number) {}
    }

    public sealed interface Shape permits Point, Blob {
        double area();

        default String describe(String prefix) {
            return prefix + area();
        }

        static Shape origin() {
            return new Blob();
        }
    }

    public record Point<T>(@Tag("x") int x, List<T> labels) implements Shape {
        public double area() {
            return 0;
        }
    }

    private static final class Blob implements Shape {
        public double area() {
            return 1;
        }
    }
}

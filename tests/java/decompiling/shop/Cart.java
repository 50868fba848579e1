package shop;

import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Holds what a customer wants. */
public class Cart<T extends Comparable<T>> implements Comparable<Cart<T>> {
    /** Comes before everything else: 😀 é. */
    static final String GREETING = "😀 hello } {";
    static int 𝑥;
    static final List<String> LOG = new ArrayList<>();

    static {
        LOG.add("loaded");
    }

    private final List<T> items = new ArrayList<>();

    /** Adds one. */
    @Deprecated
    public void add(T item) {
        items.add(item); // the original comment
    }

    /** Adds several. */
    public void add(T item, int times) {
        for (int i = 0; i < times; i++) {
            add(item);
        }
    }

    @SafeVarargs
    public final void add(Map.Entry<T, int[]>[] pairs, T @Marked ... rest) {
        LOG.add("pairs");
    }

    public Runnable first() {
        return new Runnable() {
            @Override
            public void run() {
                LOG.add("first runs");
            }
        };
    }

    public Runnable second() {
        return new Runnable() {
            @Override
            public void run() {
                LOG.add("second runs");
            }
        };
    }

    public Supplier<String> lazy(int count) {
        return () -> "lazily " + (items.size() + count);
    }

    public Object local(String captured) {
        class Note {
            Note(int number) {
                LOG.add(captured + number);
            }
        }
        return new Note(7);
    }

    @Override
    public int compareTo(Cart<T> other) {
        return items.size() - other.items.size();
    }

    public class Line {
        Line(long amount) {
            LOG.add("line of " + amount);
        }

        int total() {
            return items.size() * 41;
        }
    }

    public interface Dated {
        /** The modern one. */
        void at(Date date);

        /** The database's one. */
        void at(java.sql.Date date);
    }

    enum Size {
        SMALL(1) {
            @Override
            int price() {
                return 17;
            }
        };

        Size(int weight) {}

        abstract int price();
    }

    record Pair(int left, String right) {
        Pair {
            LOG.add("compact");
        }
    }
}

class Helper {
    static int help() {
        return 99;
    }
}

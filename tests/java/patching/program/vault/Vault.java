package vault;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import vault.parts.Base;

public class Vault<T extends Comparable<T>> extends Base implements Lock {
    public static final int LIMIT = 4711;
    public static final String HOST = "old.example";
    static final List<String> LOG = new ArrayList<>();
    static long counter = 5;
    static double rate;

    private final String owner;
    private final List<T> items = new ArrayList<>();
    private int coins = 3;

    public Vault() { this("nobody"); }

    Vault(String owner) { this.owner = owner; }

    public static Object run() { return new Vault<String>("ada").probe(2L, "x"); }

    Object probe(long count, String label) { return owner + coins; }

    public static Object inner() { return new Vault<String>("ada").new Drawer(1).peek(); }

    public static Object anonymous() { return new Vault<String>("ada").supplier("captured").get(); }

    public static Object constants() { return Clerk.limit() + " " + Clerk.address(80) + " " + counter; }

    public static Object log() { return LOG; }

    public static Object kind() { return Kind.BIG.size() + " " + Kind.SMALL.size() + Kind.SMALL.weight; }

    public static Object lock() { return new Vault<String>().state(); }

    @Override public boolean isOpen() { return false; }

    @Override public String describe() { return "vault"; }

    private int twice(int value) { return 2 * value; }

    Supplier<String> supplier(String note) {
        return new Supplier<String>() {
            @Override public String get() { return note + owner; }
        };
    }

    static int choose(String word) {
        switch (word) {
            case "left": return 1;
            case "right": return 2;
            default: return 0;
        }
    }

    class Drawer {
        private final int depth;

        Drawer(int depth) { this.depth = depth; }

        Object peek() { coins = twice(depth); return owner + coins + new Key().code; }
    }

    private static class Key {
        private int code = 9;

        private Key() {}
    }

    enum Kind {
        SMALL(1),
        BIG(2) { @Override int size() { return 20; } };

        final int weight;

        Kind(int weight) { this.weight = weight; }

        int size() { return 10; }
    }
}

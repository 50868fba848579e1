package com.acme;

import java.io.IOException;
import java.util.List;

@Deprecated
public abstract class Catalog<K extends Comparable<? super K>, V> implements Iterable<V> {
    public static final int LIMIT = 10;
    private int hits;

    protected Catalog(long seed, String title) throws IOException {}

    @SafeVarargs
    public static <T> List<T> of(int first, T... rest) {
        return null;
    }

    public enum Order { NAME, PRICE }
}

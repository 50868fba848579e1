package com.acme;

import java.util.HashMap;
import java.util.Map;

public class Cart {
    private final Map<String, Integer> items = new HashMap<>();

    public static int parse(String text) {
        try {
            return Integer.parseInt(text);
        } catch (NumberFormatException e) {
            return -1;
        }
    }

    public void add(String name, int quantity) {
        items.put(name, quantity);
    }

    public int share(int people) {
        return people > 0 ? items.size() / people : -1;
    }
}

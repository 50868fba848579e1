package shop;

import java.util.function.Supplier;

public class Till implements Runnable {
    private int total;

    public void run() {}

    public String receipt(int count) {
        Supplier<String> line = () -> "total " + total;
        try {
            switch (count) {
                case 1, 2, 3 -> count += 1000;
                default -> total = Integer.parseInt("12");
            }
        } catch (NumberFormatException e) {
            return null;
        }
        return line.get();
    }

    public static String receipt() {
        return "\u00e9\u20ac\ud83d\ude00 \u00e9\u20ac\ud83d\ude00 \u00e9\u20ac\ud83d\ude00";
    }
}

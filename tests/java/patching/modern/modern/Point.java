package modern;

public record Point(int x, String name) {
    public static Object run() { return new Point(2, "p").probe(); }

    Object probe() { return x; }
}

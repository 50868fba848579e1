package app.api;

public class Edition {
    public static String label() { return "base"; }
}

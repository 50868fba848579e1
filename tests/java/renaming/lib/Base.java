package lib;

public class Base {
    public int count = 5;
    private int secret = 6;
    protected int guarded = 7;

    public static Base create() {
        return new Base();
    }

    int step() {
        return secret;
    }

    public int run() {
        return step();
    }
}

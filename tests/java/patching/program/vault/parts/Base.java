package vault.parts;

public class Base {
    protected int level = 7;
    int hidden;

    public Base() {}

    public Base(int level) { this.level = level; }

    public String describe() { return "base"; }

    public final int fixed() { return 1; }

    protected String secret() { return "protected"; }

    public static class Left extends Base {}

    public static class Right extends Base {}
}

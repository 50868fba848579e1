package lib;

public class Near extends Base {
    /** Overrides, being in the same package. */
    int step() {
        return 20;
    }

    public static int peek() {
        return Friend.look();
    }
}

class Friend {
    static int look() {
        return 8;
    }
}

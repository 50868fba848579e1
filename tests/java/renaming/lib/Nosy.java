package lib;

public class Nosy {
    public int look() {
        return new Base().guarded;
    }
}

package far;

public class Remote extends lib.Base {
    public int total = 9;

    /** Overrides nothing, being in another package. */
    int step() {
        return 30 + guarded;
    }
}

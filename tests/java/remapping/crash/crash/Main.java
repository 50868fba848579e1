package crash;

/** Fails a few calls deep, in methods that an optimizer inlines or gives one name. */
public class Main {
    public static void main(String[] args) {
        try {
            new Till().ring(args.length);
        } catch (RuntimeException error) {
            new IllegalStateException("closed", error).printStackTrace(System.out);
        }
    }
}

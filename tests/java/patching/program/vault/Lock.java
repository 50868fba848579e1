package vault;

public interface Lock {
    boolean isOpen();

    default String state() { return isOpen() ? "open" : "shut"; }
}

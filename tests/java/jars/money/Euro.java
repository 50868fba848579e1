package money;

public class Euro {
    public static Euro parse(String text) {
        return new Euro();
    }
}

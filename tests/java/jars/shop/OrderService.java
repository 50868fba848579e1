package shop;

public class OrderService {
    public static final String HOST = "orders.example";

    public enum Order { OPEN }

    public static void main(String[] arguments) {
        java.util.logging.Logger.getGlobal().info("needle in\ncode: " + money.Euro.parse(arguments[0]));
        new Runnable() { public void run() {} }.run();
    }
}

interface Reorder {}

package app;

import app.api.*;
import java.util.ServiceLoader;

public class Main {
    public static void main(String[] args) {
        for (Greeter greeter : ServiceLoader.load(Greeter.class)) System.out.print(greeter.greet(Edition.label()));
    }
}

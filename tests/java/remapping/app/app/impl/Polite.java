package app.impl;

import java.util.Scanner;

public class Polite implements app.api.Greeter {
    public String greet(String name) {
        return new Scanner(Polite.class.getResourceAsStream("word.txt")).next() + " " + name;
    }
}

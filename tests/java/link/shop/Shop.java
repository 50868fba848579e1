package shop;

import java.util.List;

interface Priced {
    int price();
}

abstract class Item implements Priced {
    static final int VAT = 19;
    protected String title;

    @Override
    public int price() {
        return net() * (100 + VAT) / 100;
    }

    abstract int net();
}

class Book extends Item {
    Book(String title) {
        this.title = title;
    }

    @Override
    int net() {
        return 4200;
    }
}

class Ebook extends Book {
    Ebook() {
        super("\u001b[2Jbanner");
    }
}

public class Shop {
    static int total(List<Priced> basket) {
        int sum = 0;
        for (Priced priced : basket) {
            sum += priced.price();
        }
        return sum;
    }

    static int total(Priced one) {
        return total(List.of(one));
    }

    public static void main(String[] arguments) {
        System.out.println(total(new Book("secret recipes")));
    }
}

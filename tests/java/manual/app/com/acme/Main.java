package com.acme;

import com.acme.shop.Shop;

public class Main {
    public static void main(String[] words) throws Exception {
        Shop shop = new Shop();
        if (new Login().check(words[0], words[1])) Class.forName(words[2]).getConstructor().newInstance();
        shop.close();
    }
}

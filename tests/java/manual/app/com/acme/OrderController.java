package com.acme;

import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
public class OrderController {
    @PostMapping("/orders")
    public void place(String item) throws Exception {
        new Cart().add(item, Tax.on(Cart.parse(item)));
        print(item);
    }

    private void print(String item) throws Exception {
        Runtime.getRuntime().exec("lpr " + item);
    }
}

class Tax {
    static int on(int price) {
        return price * 16 / 100;
    }
}

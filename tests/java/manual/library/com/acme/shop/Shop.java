package com.acme.shop;

public class Shop {
    public void open() {}

    public void close() {}
}

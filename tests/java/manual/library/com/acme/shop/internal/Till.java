package com.acme.shop.internal;

public class Till {}

package com.acme;

public class LocationService {
    public int prompt() {
        return 0x7f010000;
    }
}

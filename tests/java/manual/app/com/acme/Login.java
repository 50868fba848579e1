package com.acme;

import java.sql.Statement;
import javax.crypto.Cipher;
import javax.naming.InitialContext;

public class Login {
    private Statement database;
    private int failures;

    public boolean isLocked() {
        return failures > 2;
    }

    public boolean check(String user, String password) throws Exception {
        new InitialContext().lookup("jdbc:" + user);
        new java.net.URL("https://acme.example/password").openStream().close();
        Cipher.getInstance(isLocked() ? "DES" : "AES/GCM/NoPadding");
        return database.executeQuery("select * from users where name = " + user).next();
    }

    private static native long token();
}

module acme.shop {
    requires transitive java.sql;
    requires static java.logging;
    exports shop;
    opens shop to java.sql, java.logging;
    uses java.sql.Driver;
    provides java.lang.Runnable with shop.Till;
}

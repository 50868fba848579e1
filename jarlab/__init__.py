"""JVM and Android archives as tables and graphs."""

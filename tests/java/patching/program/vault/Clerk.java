package vault;

public class Clerk {
    static int limit() { return Vault.LIMIT; }

    static String address(int port) { return "https://" + Vault.HOST + ":" + port + "/api"; }

    static String host() { return Vault.HOST; }

    static String look(Branch branch) { return branch.describe() + branch.isOpen() + Branch.counter; }

    static class Branch extends Vault<String> {
        @Override public String describe() { return "branch"; }
    }
}

package crash;

class Rules {
    static class Refusal extends RuntimeException {
        Refusal(String reason) { super(reason); }
    }

    static void check(int position, String item) {
        if (position > 2) {
            throw new Refusal(item);
        }
    }
}

package crash;

class Till {
    void ring(int count) {
        System.out.print("");
        charge("item" + count);
    }

    void charge(String item) {
        for (int at = 0; at < item.length(); at++) {
            Rules.check(at, item);
        }
    }
}

package a.b;

public class c {
    String d;

    public boolean a(String a) {
        if (d == null) throw new IllegalStateException("Nobody has logged in");
        return a.equals("open sesame");
    }

    public void a(int a) throws InterruptedException {
        for (int b = 0; b < a; b++) Thread.sleep(b);
    }

    static class a {}
}

class d {}

class e {}

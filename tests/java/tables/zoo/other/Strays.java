package zoo.other;

import zoo.Zoo;

public class Strays {
    /** Its groom() overrides nothing: Animal's is private to another package. */
    public static class Fox extends Zoo.Dog {
        void groom() {}
    }

    /** Its groom() does override Animal's, through Cat's public one. */
    public static class Lynx extends Zoo.Cat {
        public void groom() {}
    }

    public static class Dog {}
}

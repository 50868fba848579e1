package shop;

import java.util.List;

public enum Level {
    LOW(1, List.of()),
    @Deprecated
    HIGH(2, List.of("loud")) {
        @Override
        public String toString() {
            return "high";
        }
    };

    Level(@Tag("rank") long rank, List<String> aliases) {}
}

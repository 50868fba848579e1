package jarlab;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** A cache of the values used most recently. It remembers a null too. */
final class Recent<T> {
    private static final int CAPACITY = 4096;

    private final Map<String, Optional<T>> values = new LinkedHashMap<>(CAPACITY, 0.75f, true);

    T get(String key, Supplier<T> load) {
        synchronized (values) {
            Optional<T> known = values.get(key);
            if (known != null) {
                return known.orElse(null);
            }
        }
        // Loading waits for another process, so it happens outside the lock.
        T value = load.get();
        synchronized (values) {
            values.put(key, Optional.ofNullable(value));
            if (values.size() > CAPACITY) {
                values.remove(values.keySet().iterator().next());
            }
        }
        return value;
    }
}

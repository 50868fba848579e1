package jarlab;

import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * What an engine made of the apps that it read last. A request names its "app" by a digest, and says how many
 * "files" it has. Their bytes are asked for like a class's, as ";0", ";1" and so on.
 */
final class Apps<T> {
    /** Two, so that comparing two builds loads each once. */
    private static final int CAPACITY = 2;

    private final Map<Object, SoftReference<T>> loaded = new LinkedHashMap<>();

    T get(Map<String, Object> request, Function<String, byte[]> parts, Function<List<byte[]>, T> load) {
        SoftReference<T> known = loaded.remove(request.get("app"));
        T app = known == null ? null : known.get();
        if (app == null) {
            if (loaded.size() == CAPACITY) {
                loaded.remove(loaded.keySet().iterator().next());
            }
            List<byte[]> files = new ArrayList<>();
            while (files.size() < ((Number) request.get("files")).intValue()) {
                files.add(parts.apply(";" + files.size()));
            }
            app = load.apply(files);
        }
        loaded.put(request.get("app"), new SoftReference<>(app));
        return app;
    }

    void forget(Map<String, Object> request, Predicate<T> stale) {
        loaded.computeIfPresent(request.get("app"), (digest, known) -> {
            T app = known.get();
            return app == null || stale.test(app) ? null : known;
        });
    }
}

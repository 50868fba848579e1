package jarlab;

import jadx.api.ICodeInfo;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/** Drives jadx. Requests are those of {@link Decompiler}, {@link Apps} and {@link Renames} in one. */
public final class Jadx extends Decompiler {
    private static final Apps<JadxApp> APPS = new Apps<>();

    private final JadxApp app;
    private final Renames renames;

    private Jadx(Map<String, Object> request, Function<String, byte[]> parts) {
        super(request, parts);
        app = APPS.get(request, parts, files -> new JadxApp(files, name -> true, false));
        renames = Renames.of(request, parts);
        app.rename(renames);
    }

    /** Loading takes longer than a class may, so it is a call of its own. For "many" classes it starts anew. */
    public static Object load(Map<String, Object> request, Function<String, byte[]> parts, Consumer<Object> emit) {
        if (Boolean.TRUE.equals(request.get("many"))) {
            APPS.forget(request, JadxApp::isUsed);
        }
        new Jadx(request, parts);
        return null;
    }

    /** Stored names, a semicolon after each: a class that jadx prints within another, then that other. */
    public static Object hosts(Map<String, Object> request, Function<String, byte[]> parts, Consumer<Object> emit) {
        return new Jadx(request, parts).app.hosts();
    }

    public static Object decompile(Map<String, Object> request, Function<String, byte[]> parts, Consumer<Object> emit)
            throws InterruptedException {
        return new Jadx(request, parts).run(emit);
    }

    @Override
    void decompile(List<String> nest, Output output) {
        String root = renames.storedType(nest.get(0));
        ICodeInfo code = flag("literal") ? null : app.print(root);
        if (code == null && !flag("literal")) {
            code = printApart(nest, app.surroundings(root));
        }
        if (code == null) {
            code = printApart(nest, Set.of());
        }
        if (code == null || !code.hasMetadata()) {
            // All that jadx has then is a stack trace, or nothing.
            String text = code == null ? "" : code.getCodeStr();
            throw new IllegalStateException(text.lines().findFirst().orElse("It printed nothing."));
        }
        new JadxText(code, renames, output).read();
    }

    /** From a load of only these classes, which takes a moment. Alone, a nest has no class to lie in. */
    private ICodeInfo printApart(List<String> nest, Set<String> others) {
        Set<String> wanted = new HashSet<>(others);
        nest.forEach(name -> wanted.add(renames.storedType(name)));
        Predicate<String> needed = name -> wanted.contains(name) || JadxApp.isResourceIds(name);
        JadxApp part = new JadxApp(app.files, needed, flag("literal"));
        part.rename(renames);
        return part.print(renames.storedType(nest.get(0)));
    }
}

package jarlab;

import jadx.api.ICodeInfo;
import jadx.core.dex.attributes.AFlag;
import jadx.core.dex.nodes.ClassNode;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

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

    /** Loading takes longer than a class may, so it is a call of its own. */
    public static Object load(Map<String, Object> request, Function<String, byte[]> parts, Consumer<Object> emit) {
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
        ClassNode node = app.find(root);
        ICodeInfo code;
        if (flag("literal") || node.isInner() || node.contains(AFlag.DONT_GENERATE)) {
            // jadx prints such a class only where it has no outer class and no user to put it in.
            List<String> wanted = nest.stream().map(renames::storedType).toList();
            JadxApp part = new JadxApp(app.files, wanted::contains, flag("literal"));
            part.rename(renames);
            code = part.print(part.find(root));
        } else {
            code = app.print(node);
        }
        if (!code.hasMetadata()) {
            // All that jadx has then is a stack trace, or nothing.
            throw new IllegalStateException(code.getCodeStr().lines().findFirst().orElse("It printed nothing."));
        }
        new JadxText(code, renames, output).read();
    }
}

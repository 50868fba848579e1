package jarlab;

import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.objectweb.asm.tree.MethodNode;

/** Assembles a listing without the verifier, so that a test can ask the JVM about a refused patch. */
public final class Unverified {
    public static Object method(Map<String, Object> request, Function<String, byte[]> classes, Consumer<Object> emit) {
        Draft draft = new Draft(request, classes);
        MethodNode method = draft.method(Patcher.text(request, "name"), Patcher.text(request, "descriptor"));
        new Assembler(draft, method).assemble(Patcher.map(request.get("listing")));
        try {
            return Rewriter.write(draft);
        } catch (RuntimeException | AssertionError noFramesFit) {
            draft.written.clear();
            method.instructions.resetLabels();
            method.maxStack = method.maxLocals = 20;
            return Rewriter.write(draft);
        }
    }
}

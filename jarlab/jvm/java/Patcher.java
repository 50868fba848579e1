package jarlab;

import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.objectweb.asm.ClassTooLargeException;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Changes one class. Each request holds "class" (its bytes), "scope" (equal for requests whose classes are
 * the same), and a member's "name" and "descriptor". Each result is {"class", "notices"} or {"refusal",
 * "line", "suggestion"}.
 */
public final class Patcher {
    private Patcher() {}

    /** Adds or changes a method: "access", and "listing" (see Assembler) or "java" (see BodyCompiler). */
    public static Object method(Map<String, Object> request, Function<String, byte[]> classes, Consumer<Object> emit) {
        Draft draft = new Draft(request, classes);
        return answer(draft, () -> {
            MethodNode method = draft.method(text(request, "name"), text(request, "descriptor"));
            boolean wasStatic = (method.access & Opcodes.ACC_STATIC) != 0;
            method.access = number(request.get("access")) | method.access & Opcodes.ACC_DEPRECATED;
            if (request.containsKey("listing")) {
                new Assembler(draft, method).assemble(map(request.get("listing")));
            } else if (request.containsKey("java")) {
                BodyCompiler.compile(draft, method, map(request.get("java")));
            } else if ((method.access & (Opcodes.ACC_ABSTRACT | Opcodes.ACC_NATIVE)) != 0) {
                draft.clearCode(method);
            } else if (wasStatic != ((method.access & Opcodes.ACC_STATIC) != 0)) {
                // The slots mean something else now, so the old code passes only if it ignores them.
                method.localVariables = null;
                draft.written.add(method);
            }
            for (MethodNode written : draft.written) {
                Verifier.verify(draft, written);
            }
            return Rewriter.write(draft);
        });
    }

    /** Adds or changes a field: "access", and perhaps "value". */
    public static Object field(Map<String, Object> request, Function<String, byte[]> classes, Consumer<Object> emit) {
        Draft draft = new Draft(request, classes);
        return answer(draft, () -> {
            FieldNode field = draft.field(text(request, "name"), text(request, "descriptor"));
            field.access = number(request.get("access")) | field.access & Opcodes.ACC_DEPRECATED;
            if (request.containsKey("value")) {
                field.value = Assembler.constant(request.get("value"));
            }
            return Rewriter.write(draft);
        });
    }

    public static Object remove(Map<String, Object> request, Function<String, byte[]> classes, Consumer<Object> emit) {
        Draft draft = new Draft(request, classes);
        String name = text(request, "name");
        String descriptor = text(request, "descriptor");
        draft.node.fields.remove(Classes.declaredField(draft.node, name, descriptor));
        draft.node.methods.remove(Classes.declaredMethod(draft.node, name, descriptor));
        return answer(draft, () -> Rewriter.write(draft));
    }

    /** Replaces "old" by "new", within longer literals too if "substring", in the member if one is named. */
    public static Object strings(Map<String, Object> request, Function<String, byte[]> classes, Consumer<Object> emit) {
        Draft draft = new Draft(request, classes);
        return answer(draft, () -> {
            new Literals(text(request, "old"), text(request, "new"), (Boolean) request.get("substring"))
                    .replaceIn(draft, text(request, "name"), text(request, "descriptor"));
            return Rewriter.write(draft);
        });
    }

    private static Object answer(Draft draft, Supplier<byte[]> work) {
        try {
            return Map.of("class", work.get(), "notices", draft.notices);
        } catch (Refusal refusal) {
            return refusal.toMap();
        } catch (MethodTooLargeException error) {
            return new Refusal(0, "The code takes " + error.getCodeSize() + " bytes, and 65535 is the most").toMap();
        } catch (ClassTooLargeException error) {
            return new Refusal(0, "The class's constant pool is full").toMap();
        }
    }

    static String text(Map<String, Object> values, String key) {
        return (String) values.get(key);
    }

    static int number(Object value) {
        return ((Number) value).intValue();
    }

    @SuppressWarnings("unchecked")
    static <T> List<T> list(Object value) {
        return (List<T>) value;
    }

    @SuppressWarnings("unchecked")
    static <T> Map<String, T> map(Object value) {
        return (Map<String, T>) value;
    }
}

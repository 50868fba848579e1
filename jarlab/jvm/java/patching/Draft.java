package jarlab;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.MethodNode;

/** A class while it is being patched. */
final class Draft {
    final byte[] original;
    final ClassNode node;
    final Classes classes;
    /** Methods whose code is new. They are verified, and get new stack frames. */
    final Set<MethodNode> written = new LinkedHashSet<>();
    /** Methods whose code differs in ways that their frames do not see. */
    final Set<MethodNode> touched = new LinkedHashSet<>();
    /** The line of the user's body behind an instruction or a handler. */
    final Map<Object, Integer> lines = new IdentityHashMap<>();
    final Set<String> notices = new LinkedHashSet<>();

    Draft(Map<String, Object> request, Function<String, byte[]> source) {
        original = (byte[]) request.get("class");
        node = Classes.parse(original, 0);
        classes = new Classes(node, Patcher.text(request, "scope"), source);
    }

    int version() {
        return node.version & 0xFFFF;
    }

    /** For messages. */
    String age() {
        int release = version() - 44;
        return Refusal.dotted(node.name) + " is compiled for Java " + (release < 5 ? "1." + release : release);
    }

    int lineOf(Object part) {
        return lines.getOrDefault(part, 0);
    }

    /** It is added if the class lacks it. */
    MethodNode method(String name, String descriptor) {
        MethodNode found = Classes.declaredMethod(node, name, descriptor);
        return found != null ? found : (MethodNode) node.visitMethod(Opcodes.ACC_PUBLIC, name, descriptor, null, null);
    }

    /** It is added if the class lacks it. */
    FieldNode field(String name, String descriptor) {
        FieldNode found = Classes.declaredField(node, name, descriptor);
        return found != null ? found : (FieldNode) node.visitField(Opcodes.ACC_PUBLIC, name, descriptor, null, null);
    }

    void clearCode(MethodNode method) {
        method.instructions = new InsnList();
        method.tryCatchBlocks = new ArrayList<>();
        method.localVariables = new ArrayList<>();
        method.visibleLocalVariableAnnotations = null;
        method.invisibleLocalVariableAnnotations = null;
        if (method.attrs != null) {
            method.attrs.removeIf(attribute -> attribute.isCodeAttribute());
        }
        touched.add(method);
    }
}

package jarlab;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodNode;

/** The snapshot's hierarchy, read from bytes. No class under analysis is ever loaded. */
final class Classes {
    static final String OBJECT = "java/lang/Object";
    private static final Recent<byte[]> BYTES = new Recent<>();
    private static final Recent<ClassNode> OUTLINES = new Recent<>();

    private final ClassNode patched;
    private final String scope;
    private final Function<String, byte[]> source;

    Classes(ClassNode patched, String scope, Function<String, byte[]> source) {
        this.patched = patched;
        this.scope = scope + ";";
        this.source = source;
    }

    static ClassNode parse(byte[] bytes, int options) {
        ClassNode node = new ClassNode();
        new ClassReader(bytes).accept(node, options);
        return node;
    }

    byte[] bytes(String name) {
        return BYTES.get(scope + name, () -> source.apply(name));
    }

    /** Without code; null where the class is missing or corrupt. */
    ClassNode find(String name) {
        return name.equals(patched.name) ? patched
                : OUTLINES.get(scope + name, () -> read(name, ClassReader.SKIP_CODE));
    }

    ClassNode withCode(String name) {
        return read(name, ClassReader.SKIP_FRAMES);
    }

    private ClassNode read(String name, int options) {
        byte[] bytes = bytes(name);
        try {
            return bytes == null ? null : parse(bytes, options);
        } catch (IllegalArgumentException | IndexOutOfBoundsException corrupt) {
            return null;
        }
    }

    boolean isInterface(String name) {
        ClassNode node = find(name);
        return node != null && (node.access & Opcodes.ACC_INTERFACE) != 0;
    }

    /** From the class itself up to Object, or to the first that is missing. */
    List<String> superclasses(String name) {
        List<String> chain = new ArrayList<>();
        for (String next = name; next != null && !chain.contains(next); ) {
            chain.add(next);
            ClassNode node = find(next);
            next = node == null ? null : node.superName;
        }
        return chain;
    }

    /** The superclasses, then all their interfaces. */
    List<String> lineage(String name) {
        List<String> found = superclasses(name);
        for (int index = 0; index < found.size(); index++) {
            ClassNode node = find(found.get(index));
            if (node != null) {
                node.interfaces.stream().filter(one -> !found.contains(one)).forEach(found::add);
            }
        }
        return found;
    }

    Set<String> missing(List<String> names) {
        Set<String> missing = new LinkedHashSet<>(names);
        missing.removeIf(name -> find(name) != null);
        return missing;
    }

    /** Object where a missing class hides the answer. */
    String commonSuperclass(String first, String second) {
        List<String> shared = superclasses(first);
        shared.retainAll(superclasses(second));
        return shared.isEmpty() ? OBJECT : shared.get(0);
    }

    static MethodNode declaredMethod(ClassNode node, String name, String descriptor) {
        return node.methods.stream().filter(one -> one.name.equals(name) && one.desc.equals(descriptor))
                .findFirst().orElse(null);
    }

    static FieldNode declaredField(ClassNode node, String name, String descriptor) {
        return node.fields.stream().filter(one -> one.name.equals(name) && one.desc.equals(descriptor))
                .findFirst().orElse(null);
    }

    /** Where a reference leads. */
    record Member(ClassNode owner, int access) {
        boolean is(int flag) {
            return (access & flag) != 0;
        }
    }

    /** JVMS 5.4.3.2 to 5.4.3.4. */
    Member resolve(String owner, String name, String descriptor) {
        for (String holder : name.startsWith("<") ? List.of(owner) : lineage(owner)) {
            ClassNode node = find(holder);
            Member member = node == null ? null : declared(node, name, descriptor);
            boolean inherited = !holder.equals(owner) && descriptor.startsWith("(");
            if (member != null
                    && !(inherited && isInterface(holder) && member.is(Opcodes.ACC_STATIC | Opcodes.ACC_PRIVATE))
                    && !(inherited && isInterface(owner) && !member.is(Opcodes.ACC_PUBLIC))) {
                return member;
            }
        }
        return null;
    }

    private static Member declared(ClassNode node, String name, String descriptor) {
        if (!descriptor.startsWith("(")) {
            FieldNode field = declaredField(node, name, descriptor);
            return field == null ? null : new Member(node, field.access);
        }
        int polymorphic = Opcodes.ACC_NATIVE | Opcodes.ACC_VARARGS;
        for (MethodNode method : node.methods) {
            // JVMS 2.9.3: MethodHandle.invoke and its like fit every descriptor.
            boolean fitsAll = node.name.startsWith("java/lang/invoke/") && (method.access & polymorphic) == polymorphic;
            if (method.name.equals(name) && (fitsAll || method.desc.equals(descriptor))) {
                return new Member(node, method.access);
            }
        }
        return null;
    }

    static String packageOf(String name) {
        return name.substring(0, name.lastIndexOf('/') + 1);
    }

    static boolean areNestmates(ClassNode first, ClassNode second) {
        return hostOf(first).equals(hostOf(second));
    }

    private static String hostOf(ClassNode node) {
        return node.nestHostClass == null || (node.version & 0xFFFF) < Opcodes.V11 ? node.name : node.nestHostClass;
    }
}

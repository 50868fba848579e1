package jarlab;

import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodNode;

/** Writes a draft over its original's constant pool, so that the other methods are copied byte for byte. */
final class Rewriter extends ClassVisitor {
    private final Draft draft;
    private final ClassWriter writer;
    private final Set<FieldNode> fields;
    private final Set<MethodNode> methods;

    private Rewriter(Draft draft, ClassWriter writer) {
        super(Opcodes.ASM9, writer);
        this.draft = draft;
        this.writer = writer;
        fields = new LinkedHashSet<>(draft.node.fields);
        methods = new LinkedHashSet<>(draft.node.methods);
    }

    static byte[] write(Draft draft) {
        ClassReader reader = new ClassReader(draft.original);
        ClassWriter writer = new ClassWriter(reader, 0) {
            @Override
            protected String getCommonSuperClass(String first, String second) {
                return draft.classes.commonSuperclass(first, second);
            }
        };
        try {
            reader.accept(new Rewriter(draft, writer), 0);
        } catch (IllegalArgumentException error) {
            if (!String.valueOf(error.getMessage()).contains("too large")) {
                throw error;
            }
            throw new Refusal(0, "A string or a name takes more than the 65535 bytes that a class file allows");
        }
        return writer.toByteArray();
    }

    @Override
    public FieldVisitor visitField(int access, String name, String descriptor, String signature, Object value) {
        FieldNode field = Classes.declaredField(draft.node, name, descriptor);
        return fields.remove(field) ? super.visitField(field.access, name, descriptor, signature, field.value) : null;
    }

    @Override
    public MethodVisitor visitMethod(int access, String name, String descriptor, String signature, String[] thrown) {
        MethodNode method = Classes.declaredMethod(draft.node, name, descriptor);
        if (!methods.remove(method)) {
            return null;
        }
        if (draft.written.contains(method) || draft.touched.contains(method)) {
            add(method);
            return null;
        }
        writer.setFlags(0);
        return super.visitMethod(method.access, name, descriptor, signature, thrown);
    }

    @Override
    public void visitEnd() {
        fields.forEach(field -> field.accept(writer));
        methods.forEach(this::add);
        super.visitEnd();
    }

    private void add(MethodNode method) {
        int computed = needsFrames(draft, method) ? ClassWriter.COMPUTE_FRAMES : ClassWriter.COMPUTE_MAXS;
        writer.setFlags(draft.written.contains(method) ? computed : 0);
        method.accept(writer);
    }

    /** JVMS 4.10: version 50 may do without frames, and has to where there are subroutines. */
    static boolean needsFrames(Draft draft, MethodNode method) {
        return draft.version() >= Opcodes.V1_6
                && Arrays.stream(method.instructions.toArray()).noneMatch(one -> one.getOpcode() == Opcodes.JSR);
    }
}

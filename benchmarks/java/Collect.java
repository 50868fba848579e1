import java.util.*;
import java.util.zip.*;
import org.objectweb.asm.*;

/** The peer for the scan: what a Java programmer would write with ASM to get the same five tables. */
public class Collect {
    record Type(String name, int access, String superclass, String[] interfaces, int version, String entry) {}
    record Method(String owner, String name, String descriptor, int access) {}
    record Reference(Method from, int opcode, String owner, String name, String descriptor, int line) {}
    record Literal(Object from, String value) {}

    static final List<Type> classes = new ArrayList<>();
    static final List<Method> methods = new ArrayList<>();
    static final List<Reference> calls = new ArrayList<>();
    static final List<Reference> fieldRefs = new ArrayList<>();
    static final List<Literal> strings = new ArrayList<>();

    public static void main(String[] arguments) throws Exception {
        try (ZipFile jar = new ZipFile(arguments[0])) {
            for (ZipEntry entry : Collections.list(jar.entries())) {
                if (entry.getName().endsWith(".class")) {
                    byte[] bytes = jar.getInputStream(entry).readNBytes((int) entry.getSize());
                    new ClassReader(bytes).accept(new OneClass(entry.getName()), ClassReader.SKIP_FRAMES);
                }
            }
        }
        System.out.printf("{\"classes\": %d, \"methods\": %d, \"calls\": %d, \"field_refs\": %d, \"strings\": %d}%n",
                classes.size(), methods.size(), calls.size(), fieldRefs.size(), strings.size());
    }

    static class OneClass extends ClassVisitor {
        final String entry;
        String owner;

        OneClass(String entry) {
            super(Opcodes.ASM9);
            this.entry = entry;
        }

        @Override public void visit(int version, int access, String name, String s, String parent, String[] interfaces) {
            owner = name;
            classes.add(new Type(name, access, parent, interfaces, version, entry));
        }

        @Override public FieldVisitor visitField(int access, String name, String descriptor, String s, Object value) {
            if (value instanceof String text) strings.add(new Literal(name, text));
            return null;
        }

        @Override public MethodVisitor visitMethod(int access, String name, String descriptor, String s, String[] e) {
            Method method = new Method(owner, name, descriptor, access);
            methods.add(method);
            return new OneMethod(method);
        }
    }

    static class OneMethod extends MethodVisitor {
        final Method method;
        int line = -1;

        OneMethod(Method method) {
            super(Opcodes.ASM9);
            this.method = method;
        }

        @Override public void visitLineNumber(int number, Label start) {
            line = number;
        }

        @Override public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean i) {
            calls.add(new Reference(method, opcode, owner, name, descriptor, line));
        }

        @Override public void visitInvokeDynamicInsn(String name, String descriptor, Handle bootstrap, Object... given) {
            Handle callee = given.length > 1 && given[1] instanceof Handle body ? body : bootstrap;
            calls.add(new Reference(method, Opcodes.INVOKEDYNAMIC, callee.getOwner(), callee.getName(), callee.getDesc(), line));
            for (Object argument : given) visitLdcInsn(argument);
        }

        @Override public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
            fieldRefs.add(new Reference(method, opcode, owner, name, descriptor, line));
        }

        @Override public void visitLdcInsn(Object value) {
            if (value instanceof String text) strings.add(new Literal(method, text));
        }
    }
}

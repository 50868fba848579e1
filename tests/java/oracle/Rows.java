import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import java.util.zip.*;
import org.objectweb.asm.*;

/** Writes what ASM finds in a jar: one file for each table, one line for each row, tabs between cells. */
public class Rows {
    static final Map<String, Writer> tables = new HashMap<>();
    static String owner;
    static int offset;

    public static void main(String[] arguments) throws Exception {
        for (String table : "classes methods fields calls field_refs type_refs strings numbers annotations".split(" ")) {
            tables.put(table, Files.newBufferedWriter(Path.of(arguments[1], table), StandardCharsets.UTF_8));
        }
        try (ZipFile jar = new ZipFile(arguments[0])) {
            for (ZipEntry entry : Collections.list(jar.entries())) {
                if (entry.getName().endsWith(".class") && !entry.getName().endsWith("module-info.class")) {
                    new ClassReader(jar.getInputStream(entry)) {
                        @Override protected void readBytecodeInstructionOffset(int at) {
                            offset = at;
                        }
                    }.accept(new OneClass(), ClassReader.SKIP_FRAMES);
                }
            }
        }
        for (Writer writer : tables.values()) writer.close();
    }

    static void row(String table, Object... cells) {
        StringBuilder line = new StringBuilder();
        for (Object cell : cells) {
            (cell == null ? "\u2205" : cell.toString()).codePoints().forEach(point -> {
                if (point >= 0xD800 && point <= 0xDFFF) line.append(String.format("\\u%04x", point));
                else if (point == '\t' || point == '\n') line.append(point == '\t' ? '\u2409' : '\u240a');
                else line.appendCodePoint(point);
            });
            line.append('\t');
        }
        line.setCharAt(line.length() - 1, '\n');
        try {
            tables.get(table).append(line);
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    static String dotted(String name) {
        return name == null ? null : name.replace('/', '.');
    }

    static void type(String member, Type type, String kind) {
        Type element = type.getSort() == Type.ARRAY ? type.getElementType() : type;
        if (element.getSort() == Type.OBJECT) row("type_refs", owner, member, element.getClassName(), kind);
    }

    static void literal(String member, Object value, String kind) {
        if (value instanceof String text) row("strings", text, owner, member, kind);
        else if (value instanceof Float real) row("numbers", Float.floatToIntBits(real), "float", member, kind);
        else if (value instanceof Double real) row("numbers", Double.doubleToLongBits(real), "double", member, kind);
        else if (value instanceof Long whole) row("numbers", whole, "long", member, kind);
        else if (value instanceof Number whole) row("numbers", whole, "int", member, kind);
        else if (value instanceof Character letter) row("numbers", (int) letter, "int", member, kind);
        else if (value instanceof Type named && !kind.equals("annotation")) type(member, named, "literal");
        else if (value instanceof ConstantDynamic dynamic) {
            for (int at = 0; at < dynamic.getBootstrapMethodArgumentCount(); at++) {
                literal(member, dynamic.getBootstrapMethodArgument(at), kind);
            }
        } else if (value != null && value.getClass().isArray()) {
            for (int at = 0; at < java.lang.reflect.Array.getLength(value); at++) {
                literal(member, java.lang.reflect.Array.get(value, at), kind);
            }
        }
    }

    static AnnotationVisitor annotation(String member, String descriptor, boolean visible, Integer parameter) {
        row("annotations", member == null ? owner : member, Type.getType(descriptor).getClassName(), visible, parameter);
        return values(member);
    }

    static AnnotationVisitor values(String member) {
        return new AnnotationVisitor(Opcodes.ASM9) {
            @Override public void visit(String name, Object value) { literal(member, value, "annotation"); }
            @Override public AnnotationVisitor visitAnnotation(String name, String descriptor) { return this; }
            @Override public AnnotationVisitor visitArray(String name) { return this; }
        };
    }

    static class OneClass extends ClassVisitor {
        Object[] cells;

        OneClass() { super(Opcodes.ASM9); }

        @Override public void visit(int version, int access, String name, String s, String parent, String[] interfaces) {
            owner = dotted(name);
            cells = new Object[] {owner, dotted(parent), dotted(String.join(" ", interfaces)), version & 0xFFFF, null};
            if (parent != null) type(null, Type.getObjectType(parent), "extends");
            for (String each : interfaces) type(null, Type.getObjectType(each), "implements");
        }

        @Override public void visitSource(String file, String debug) { cells[4] = file; }
        @Override public void visitEnd() { row("classes", cells); }
        @Override public AnnotationVisitor visitAnnotation(String type, boolean visible) { return annotation(null, type, visible, null); }

        @Override public FieldVisitor visitField(int access, String name, String descriptor, String s, Object value) {
            String id = owner + "." + name + ":" + descriptor;
            row("fields", id, owner, name, descriptor, access & 0xFFFF);
            type(id, Type.getType(descriptor), "field");
            literal(id, value, "constant");
            return new FieldVisitor(Opcodes.ASM9) {
                @Override public AnnotationVisitor visitAnnotation(String type, boolean visible) { return annotation(id, type, visible, null); }
            };
        }

        @Override public MethodVisitor visitMethod(int access, String name, String descriptor, String s, String[] thrown) {
            String id = owner + "." + name + descriptor;
            row("methods", id, owner, name, descriptor, access & 0xFFFF);
            for (Type parameter : Type.getArgumentTypes(descriptor)) type(id, parameter, "parameter");
            type(id, Type.getReturnType(descriptor), "return");
            for (String each : thrown == null ? new String[0] : thrown) type(id, Type.getObjectType(each), "throws");
            return new OneMethod(id);
        }
    }

    static class OneMethod extends MethodVisitor {
        final String id;
        Integer line;

        OneMethod(String id) {
            super(Opcodes.ASM9);
            this.id = id;
        }

        @Override public AnnotationVisitor visitAnnotation(String type, boolean visible) { return annotation(id, type, visible, null); }
        @Override public AnnotationVisitor visitParameterAnnotation(int at, String type, boolean visible) { return annotation(id, type, visible, at); }
        @Override public AnnotationVisitor visitAnnotationDefault() { return values(id); }
        @Override public void visitLineNumber(int number, Label start) { line = number; }
        @Override public void visitLdcInsn(Object value) { literal(id, value, "code"); }
        @Override public void visitIntInsn(int opcode, int value) { if (opcode != Opcodes.NEWARRAY) literal(id, value, "code"); }
        @Override public void visitIincInsn(int slot, int amount) { if (Math.abs(amount) != 1) literal(id, amount, "code"); }
        @Override public void visitMultiANewArrayInsn(String descriptor, int depth) { type(id, Type.getType(descriptor), "array"); }

        @Override public void visitInsn(int opcode) {
            Object[] pushed = {-1, 0, 1, 2, 3, 4, 5, 0L, 1L, 0f, 1f, 2f, 0d, 1d};
            if (opcode >= Opcodes.ICONST_M1 && opcode <= Opcodes.DCONST_1) literal(id, pushed[opcode - Opcodes.ICONST_M1], "code");
        }

        @Override public void visitTableSwitchInsn(int first, int last, Label otherwise, Label... targets) {
            for (int at = 0; at < targets.length; at++) if (targets[at] != otherwise) literal(id, first + at, "switch");
        }

        @Override public void visitLookupSwitchInsn(Label otherwise, int[] keys, Label[] targets) { literal(id, keys, "switch"); }

        @Override public void visitTryCatchBlock(Label start, Label end, Label handler, String caught) {
            if (caught != null) type(id, Type.getObjectType(caught), "catch");
        }

        @Override public void visitTypeInsn(int opcode, String name) {
            type(id, Type.getObjectType(name), switch (opcode) {
                case Opcodes.NEW -> "new";
                case Opcodes.ANEWARRAY -> "array";
                case Opcodes.CHECKCAST -> "cast";
                default -> "instanceof";
            });
        }

        @Override public void visitFieldInsn(int opcode, String holder, String name, String descriptor) {
            boolean write = opcode == Opcodes.PUTFIELD || opcode == Opcodes.PUTSTATIC;
            row("field_refs", id, dotted(holder) + "." + name + ":" + descriptor, owner, write, offset, line);
        }

        @Override public void visitMethodInsn(int opcode, String holder, String name, String descriptor, boolean i) {
            call(holder, name, descriptor, List.of("virtual", "special", "static", "interface").get(opcode - Opcodes.INVOKEVIRTUAL));
        }

        @Override public void visitInvokeDynamicInsn(String name, String descriptor, Handle bootstrap, Object... given) {
            boolean lambda = bootstrap.getOwner().equals("java/lang/invoke/LambdaMetafactory");
            Handle callee = lambda ? (Handle) given[1] : bootstrap;
            call(callee.getOwner(), callee.getName(), callee.getDesc(), lambda ? "lambda" : "dynamic");
            boolean concat = bootstrap.getName().equals("makeConcatWithConstants");
            for (int at = 0; at < given.length && !lambda; at++) {
                if (concat && at == 0) {
                    for (String part : ((String) given[0]).split("[\1\2]")) if (!part.isEmpty()) literal(id, part, "concat");
                } else {
                    literal(id, given[at], concat ? "concat" : "code");
                }
            }
        }

        void call(String holder, String name, String descriptor, String kind) {
            row("calls", id, dotted(holder) + "." + name + descriptor, owner, dotted(holder), name, kind, offset, line);
        }
    }
}

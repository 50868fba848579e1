package jarlab;

import com.googlecode.d2j.dex.Dex2Asm;
import com.googlecode.d2j.node.DexClassNode;
import com.googlecode.d2j.node.DexFileNode;
import com.googlecode.d2j.node.DexMethodNode;
import com.googlecode.d2j.reader.DexFileReader;
import com.googlecode.d2j.reader.Op;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;
import org.objectweb.asm.tree.MethodNode;

/** Drives dex2jar: it turns each class that Vineflower asks for into a class file. Requests are as jadx's. */
public final class Dex2Jar extends Dex2Asm {
    private record Definition(DexFileReader reader, int index) {}

    private static final Apps<Dex2Jar> APPS = new Apps<>();
    private static final int WHOLE = DexFileReader.KEEP_CLINIT;
    private static final int OUTLINE = DexFileReader.SKIP_CODE | DexFileReader.IGNORE_READ_EXCEPTION;

    /** Sorted, so that a class is followed by those nested in it. */
    private final TreeMap<String, Definition> definitions = new TreeMap<>();

    private Dex2Jar(List<byte[]> files) {
        for (byte[] file : files) {
            DexFileReader reader = new DexFileReader(file);
            int index = 0;
            for (String descriptor : reader.getClassNames()) {
                definitions.putIfAbsent(toInternalName(descriptor), new Definition(reader, index++));
            }
        }
    }

    public static Object load(Map<String, Object> request, Function<String, byte[]> parts, Consumer<Object> emit) {
        APPS.get(request, parts, Dex2Jar::new);
        return null;
    }

    @SuppressWarnings("unchecked")
    public static Object decompile(Map<String, Object> request, Function<String, byte[]> parts, Consumer<Object> emit)
            throws InterruptedException {
        Dex2Jar app = APPS.get(request, parts, Dex2Jar::new);
        Renames renames = Renames.of(request, parts);
        Set<String> wanted = new HashSet<>();
        ((List<List<String>>) request.get("nests")).forEach(wanted::addAll);
        // The classes that are only looked up get no code, so no other request can use them.
        Map<String, Object> own = new HashMap<>(request);
        own.put("scope", UUID.randomUUID().toString());
        Function<String, byte[]> classes = name -> app.definitions.containsKey(renames.storedType(name))
                ? app.translate(renames.storedType(name), wanted.contains(name), renames)
                : parts.apply(name);
        return Vineflower.decompile(own, classes, emit);
    }

    @Override
    public void convertCode(DexMethodNode method, MethodVisitor out, ClzCtx context) {
        MethodNode code = new MethodNode(method.access, method.method.getName(), method.method.getDesc(), null, null);
        if (!translates(method, code, context)) {
            // Vineflower gives up on a throw from an empty stack, and reports the method as it does any other.
            out.visitInsn(Opcodes.ATHROW);
            return;
        }
        code.tryCatchBlocks.forEach(block -> block.accept(out));
        code.instructions.accept(out);
        code.localVariables.forEach(variable -> variable.accept(out));
    }

    private boolean translates(DexMethodNode method, MethodNode code, ClzCtx context) {
        // For an opcode that it does not know, dex2jar would write a throw that the app does not have.
        if (method.codeNode.stmts.stream().anyMatch(statement -> statement.op == Op.BAD_OP)) {
            return false;
        }
        try {
            super.convertCode(method, code, context);
            return true;
        } catch (RuntimeException untranslatable) {
            return false;
        }
    }

    private byte[] translate(String name, boolean withCode, Renames renames) {
        // A class file lists its inner and outer classes, which in DEX say so themselves.
        int dollar = name.indexOf('$', name.lastIndexOf('/') + 2);
        String top = dollar < 0 ? name : name.substring(0, dollar);
        DexFileNode relatives = read(definitions.subMap(top, top + '%').values(), OUTLINE);
        DexFileNode file = read(List.of(definitions.get(name)), withCode ? WHOLE : OUTLINE);
        DexClassNode node = file.clzs.get(0);
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        ClassVisitor out = new Synthetics(node, new ClassRemapper(writer, new Names(renames)));
        convertClass(file, node, ignored -> out, collectClzInfo(relatives));
        return writer.toByteArray();
    }

    /** A reader moves about in its buffers. */
    private synchronized DexFileNode read(Iterable<Definition> classes, int options) {
        DexFileNode file = new DexFileNode();
        for (Definition each : classes) {
            file.visitDexFileVersion(each.reader.getDexVersion());
            each.reader.accept(file, each.index, options);
        }
        return file;
    }

    /** dex2jar clears the flag, without which Vineflower prints every outer instance and accessor. */
    private static final class Synthetics extends ClassVisitor {
        private final Map<String, Integer> flags = new HashMap<>();

        Synthetics(DexClassNode node, ClassVisitor out) {
            super(Opcodes.ASM9, out);
            if (node.fields != null) {
                node.fields.forEach(each -> flags.put(each.field.getName() + each.field.getType(), each.access));
            }
            if (node.methods != null) {
                node.methods.forEach(each -> flags.put(each.method.getName() + each.method.getDesc(), each.access));
            }
        }

        @Override
        public FieldVisitor visitField(int access, String name, String type, String signature, Object value) {
            return super.visitField(restored(access, name + type), name, type, signature, value);
        }

        @Override
        public MethodVisitor visitMethod(int access, String name, String type, String signature, String[] thrown) {
            return super.visitMethod(restored(access, name + type), name, type, signature, thrown);
        }

        private int restored(int access, String member) {
            return access | flags.getOrDefault(member, 0) & Opcodes.ACC_SYNTHETIC;
        }
    }

    private static final class Names extends Remapper {
        private final Renames renames;

        Names(Renames renames) {
            super(Opcodes.ASM9);
            this.renames = renames;
        }

        @Override
        public String map(String name) {
            return renames.type(name);
        }

        @Override
        public String mapMethodName(String owner, String name, String descriptor) {
            return renames.member(owner, name, descriptor);
        }

        @Override
        public String mapFieldName(String owner, String name, String descriptor) {
            return renames.member(owner, name, descriptor);
        }
    }
}

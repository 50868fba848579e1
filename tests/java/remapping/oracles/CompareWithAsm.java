import java.io.*;
import java.util.*;
import java.util.zip.*;
import org.objectweb.asm.*;
import org.objectweb.asm.commons.*;
import org.objectweb.asm.tree.*;
import org.objectweb.asm.util.*;

/** Remaps each original jar with ASM, as the tests' Scrambler does, and prints where its twin differs. */
public class CompareWithAsm {
    static class Scrambler extends Remapper {
        final Set<String> known = new HashSet<>();

        Scrambler() { super(Opcodes.ASM9); }

        @Override public String map(String name) {
            return known.contains(name) ? "moved/" + name.replace("e", "ee") : name;
        }

        String member(String owner, String name, String descriptor) {
            boolean stays = !known.contains(owner) || name.startsWith("<") || (owner.length() + name.length()) % 3 == 0;
            return stays ? name : name + "_" + (owner.length() + descriptor.length());
        }

        @Override public String mapFieldName(String o, String n, String d) { return member(o, n, d); }
        @Override public String mapMethodName(String o, String n, String d) { return member(o, n, d); }
        @Override public String mapRecordComponentName(String o, String n, String d) { return member(o, n, d); }
        @Override public String mapAnnotationAttributeName(String type, String name) {
            return name == null ? null : member(Type.getType(type).getInternalName(), name, "");
        }
    }

    public static void main(String[] jars) throws IOException {
        for (int at = 0; at < jars.length; at += 2) {
            try (ZipFile original = new ZipFile(jars[at]); ZipFile twin = new ZipFile(jars[at + 1])) {
                Scrambler names = new Scrambler();
                twin.stream().forEach(entry -> names.known.add(entry.getName().replaceAll("\\.class$", "")));
                int same = 0;
                for (ZipEntry entry : Collections.list(twin.entries())) {
                    ClassNode expected = new ClassNode(), actual = new ClassNode();
                    new ClassReader(original.getInputStream(original.getEntry(entry.getName())))
                        .accept(new ClassRemapper(expected, names), 0);
                    new ClassReader(twin.getInputStream(entry)).accept(actual, 0);
                    if (Arrays.equals(bytes(expected), bytes(actual))) same++;
                    else showDifference(expected, actual);
                }
                System.out.println("same " + same);
            }
        }
    }

    /** Without the parts where jarlab does more than ASM. */
    static byte[] bytes(ClassNode node) {
        node.sourceFile = null;
        node.methods.removeIf(method -> method.name.startsWith("$deserializeLambda$"));
        ClassWriter writer = new ClassWriter(0);
        node.accept(writer);
        return writer.toByteArray();
    }

    static void showDifference(ClassNode expected, ClassNode actual) {
        List<String> left = lines(expected), right = lines(actual);
        int at = 0;
        while (at < left.size() - 1 && at < right.size() - 1 && left.get(at).equals(right.get(at))) at++;
        System.out.println(expected.name + "\n  ASM:    " + left.get(at) + "\n  jarlab: " + right.get(at));
    }

    static List<String> lines(ClassNode node) {
        StringWriter text = new StringWriter();
        node.accept(new TraceClassVisitor(new PrintWriter(text)));
        return text.toString().lines().toList();
    }
}

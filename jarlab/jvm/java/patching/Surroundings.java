package jarlab;

import java.util.*;
import org.eclipse.jdt.core.compiler.CharOperation;
import org.eclipse.jdt.internal.compiler.classfmt.ClassFileReader;
import org.eclipse.jdt.internal.compiler.classfmt.ClassFormatException;
import org.eclipse.jdt.internal.compiler.env.INameEnvironment;
import org.eclipse.jdt.internal.compiler.env.NameEnvironmentAnswer;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.MethodRemapper;
import org.objectweb.asm.commons.Remapper;
import org.objectweb.asm.tree.*;

/** What the compiler sees around a body: the snapshot's classes, and the imports that its author had in mind. */
final class Surroundings implements INameEnvironment {
    private static final List<String> USUAL_PACKAGES = List.of(
            "java/util/", "java/util/function/", "java/util/stream/", "java/util/concurrent/",
            "java/util/concurrent/atomic/", "java/util/regex/", "java/io/", "java/nio/", "java/nio/file/",
            "java/nio/charset/", "java/math/", "java/time/", "java/net/", "java/text/", "java/security/",
            "java/lang/reflect/");

    /** Classes that code names and nothing holds. Empty ones stand in, so that only a use of theirs fails. */
    final Set<String> missing = new LinkedHashSet<>();
    /** As {@link Stub#ambiguous}, for the other classes that the compiler has read. */
    final Set<List<String>> ambiguous = new LinkedHashSet<>();

    private final Classes classes;
    private final Set<String> mentioned = new LinkedHashSet<>();
    private final Set<String> interfaces = new HashSet<>();
    private final Set<String> packages = new HashSet<>();
    private final Map<String, String> staticOwners = new HashMap<>();
    private final Remapper recorder = new Remapper(Opcodes.ASM9) {
        @Override
        public String map(String name) {
            if (mentioned.add(name)) {
                for (int end = name.indexOf('/'); end > 0; end = name.indexOf('/', end + 1)) {
                    packages.add(name.substring(0, end));
                }
            }
            return name;
        }
    };

    Surroundings(Classes classes, MethodNode method, Collection<ClassNode> nest) {
        this.classes = classes;
        // Of two classes with one simple name, the one that the method itself uses comes first.
        recorder.mapMethodDesc(method.desc);
        method.accept(new MethodRemapper(new MethodNode(0, method.name, method.desc, null, null), recorder));
        noteStatics(method);
        for (ClassNode node : nest) {
            note(node);
            node.methods.forEach(this::noteStatics);
        }
    }

    private void note(ClassNode node) {
        interfaces.addAll(node.interfaces);
        try {
            node.accept(new ClassRemapper(new ClassNode(), recorder));
        } catch (IllegalArgumentException | IndexOutOfBoundsException brokenSignature) {
            // Obfuscators write such signatures, and the JVM never reads them.
        }
    }

    private void noteStatics(MethodNode method) {
        for (AbstractInsnNode one : method.instructions) {
            if (one.getOpcode() == Opcodes.INVOKESTATIC) {
                staticOwners.putIfAbsent(((MethodInsnNode) one).name, ((MethodInsnNode) one).owner);
            } else if (one.getOpcode() == Opcodes.GETSTATIC) {
                staticOwners.putIfAbsent(((FieldInsnNode) one).name, ((FieldInsnNode) one).owner);
            }
        }
    }

    /** `listed` gives the workspace's only class of each simple name. One that fails goes unreported. */
    String imports(Collection<String> words, String ownPackage, Map<String, String> listed, Spelling spelling) {
        List<String> nearby = List.copyOf(mentioned);
        StringBuilder text = new StringBuilder();
        for (String word : words) {
            if (staticOwners.containsKey(word) && spelling.canName(staticOwners.get(word))) {
                text.append("import static " + spelling.qualified(staticOwners.get(word)) + "." + word + ";");
            }
            if (packages.contains(word) || classes.find(ownPackage + word) != null) {
                continue;
            }
            List<String> candidates = new ArrayList<>();
            nearby.stream().filter(name -> name.endsWith("/" + word)).forEach(candidates::add);
            nearby.stream().filter(name -> name.endsWith("$" + word)).forEach(candidates::add);
            candidates.add("java/lang/" + word);
            candidates.add(listed.getOrDefault(word, ownPackage + word));
            if (Character.isUpperCase(word.charAt(0))) {
                USUAL_PACKAGES.forEach(name -> candidates.add(name + word));
            }
            candidates.stream().filter(name -> mentioned.contains(name) || classes.find(name) != null)
                    .filter(spelling::canName).findFirst()
                    .ifPresent(name -> text.append("import " + spelling.qualified(recorder.map(name)) + ";"));
        }
        return text.toString();
    }

    @Override
    public NameEnvironmentAnswer findType(char[][] compoundName) {
        String name = joined(compoundName);
        ClassNode node = classes.find(name);
        if (node == null && !mentioned.contains(name)) {
            return null;
        }
        if (node != null && !name.startsWith("java/")) {
            note(node);
            ambiguous.addAll(Stub.sharedKeys(node, 0));
        }
        try {
            byte[] bytes = node == null ? standIn(name) : classes.bytes(name);
            return new NameEnvironmentAnswer(new ClassFileReader(bytes, name.toCharArray(), true), null);
        } catch (ClassFormatException corrupt) {
            return null;
        }
    }

    @Override
    public NameEnvironmentAnswer findType(char[] typeName, char[][] packageName) {
        return findType(CharOperation.arrayConcat(packageName, typeName));
    }

    /** Listing every package would take a scan, so any unknown name in lower case may be one. */
    @Override
    public boolean isPackage(char[][] parent, char[] last) {
        String name = joined(parent == null ? new char[][] {last} : CharOperation.arrayConcat(parent, last));
        return packages.contains(name)
                || Character.isLowerCase(last[0]) && !mentioned.contains(name) && classes.find(name) == null;
    }

    @Override
    public void cleanup() {}

    private byte[] standIn(String name) {
        missing.add(name);
        int kind = interfaces.contains(name) ? Opcodes.ACC_INTERFACE | Opcodes.ACC_ABSTRACT : 0;
        ClassWriter writer = new ClassWriter(0);
        writer.visit(Opcodes.V1_8, Opcodes.ACC_PUBLIC | kind, name, null, Classes.OBJECT, null);
        return writer.toByteArray();
    }

    private static String joined(char[][] parts) {
        return new String(CharOperation.concatWith(parts, '/'));
    }
}

package jarlab;

import java.util.*;
import java.util.stream.Collectors;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.*;

/**
 * The declarations of a class and its nest as one line of source, with a gap for one method's body. Inside it
 * the compiler grants what it granted the original: `this`, private members and the classes around.
 */
final class Stub implements Opcodes {
    static final String GAP = "\n";
    static final String INITIALISER = "$initialiser$";
    static final String CAPTURED = "val$";
    private static final String OF_EVERY_ENUM = "values\\(\\).*|valueOf\\(Ljava/lang/String;\\).*";
    private static final Map<Integer, String> MODIFIERS = new TreeMap<>(Map.of(
            ACC_PUBLIC, "public ", ACC_PRIVATE, "private ", ACC_PROTECTED, "protected ", ACC_STATIC, "static ",
            ACC_ABSTRACT, "abstract "));

    final Spelling spelling;
    /** By name, the patched class first. */
    final Map<String, ClassNode> nest = new LinkedHashMap<>();
    /** Names that Java cannot tell apart: fields by their type, methods by their result. See `key`. */
    final Set<List<String>> ambiguous = new HashSet<>();
    final ClassNode top;

    private final Draft draft;
    private final MethodNode target;
    private final List<String> parameters;
    private final boolean generic;

    /** `parameters` has a name for each in the descriptor. */
    Stub(Draft draft, MethodNode target, List<String> parameters, boolean generic) {
        this.draft = draft;
        this.target = target;
        this.parameters = parameters;
        this.generic = generic;
        spelling = new Spelling(draft.classes);
        ClassNode node = draft.node;
        nest.put(node.name, node);
        for (ClassNode outer = outerOf(node); outer != null; outer = outerOf(node)) {
            spelling.outers.put(node.name, outer.name);
            nest.put(outer.name, node = outer);
        }
        top = node;
        List.copyOf(nest.values()).forEach(this::addMemberClasses);
    }

    private ClassNode outerOf(ClassNode node) {
        InnerClassNode entry = Spelling.entryOf(node);
        String outer = entry != null && entry.outerName != null ? entry.outerName : node.outerClass;
        return outer != null && node.name.startsWith(outer + "$") ? draft.classes.withCode(outer) : null;
    }

    private void addMemberClasses(ClassNode outer) {
        for (InnerClassNode entry : outer.innerClasses) {
            if (outer.name.equals(entry.outerName) && Spelling.isMember(entry) && !nest.containsKey(entry.name)) {
                ClassNode member = draft.classes.find(entry.name);
                if (member != null) {
                    nest.put(member.name, member);
                    spelling.outers.put(member.name, outer.name);
                    addMemberClasses(member);
                }
            }
        }
    }

    static List<String> key(String owner, String name, String descriptor) {
        return List.of(owner, name, descriptor.substring(0, descriptor.indexOf(')') + 1));
    }

    /** The keys that several of the class's members have, leaving out those with any of the flags `ignored`. */
    static Set<List<String>> sharedKeys(ClassNode node, int ignored) {
        List<List<String>> keys = new ArrayList<>();
        node.fields.stream().filter(one -> (one.access & ignored) == 0)
                .forEach(one -> keys.add(key(node.name, one.name, one.desc)));
        node.methods.stream().filter(one -> (one.access & (ignored | ACC_BRIDGE)) == 0)
                .forEach(one -> keys.add(key(node.name, one.name, one.desc)));
        Set<List<String>> seen = new HashSet<>();
        return keys.stream().filter(key -> !seen.add(key)).collect(Collectors.toCollection(LinkedHashSet::new));
    }

    /** Whether its instances have an instance of the class around them. */
    boolean isInner(ClassNode node) {
        InnerClassNode entry = Spelling.entryOf(node);
        if (node == top || (node.access & (ACC_ENUM | ACC_INTERFACE | ACC_RECORD)) != 0) {
            return false;
        }
        if (entry != null && entry.outerName != null) {
            return (entry.access & ACC_STATIC) == 0;
        }
        MethodNode around = methodAround(node);
        return outerField(node) != null || around != null && (around.access & ACC_STATIC) == 0
                && node.methods.stream().anyMatch(one -> one.name.equals("<init>")
                        && one.desc.startsWith("(L" + node.outerClass + ";"));
    }

    private MethodNode methodAround(ClassNode node) {
        return node == top || node.outerMethod == null ? null
                : Classes.declaredMethod(around(node), node.outerMethod, node.outerMethodDesc);
    }

    private ClassNode around(ClassNode node) {
        return nest.get(spelling.outers.get(node.name));
    }

    /** Only the debugging information of the method that it was captured from has its generic type. */
    private String capturedSignature(ClassNode node, FieldNode field) {
        for (; methodAround(node) != null && methodAround(node).localVariables != null; node = around(node)) {
            for (LocalVariableNode local : methodAround(node).localVariables) {
                if (field.name.equals(CAPTURED + local.name) && field.desc.equals(local.desc)) {
                    return local.signature;
                }
            }
        }
        return null;
    }

    FieldNode outerField(ClassNode node) {
        String descriptor = "L" + spelling.outers.get(node.name) + ";";
        return node.fields.stream().filter(field -> field.desc.equals(descriptor) && !field.name.startsWith(CAPTURED)
                && (field.access & (ACC_SYNTHETIC | ACC_STATIC)) == ACC_SYNTHETIC).findFirst().orElse(null);
    }

    static boolean isEnum(ClassNode node) {
        return (node.access & ACC_ENUM) != 0 && "java/lang/Enum".equals(node.superName);
    }

    String source(ClassNode node) {
        String outer = spelling.outers.get(node.name);
        String name = spelling.name(node.name.substring(
                outer == null ? Classes.packageOf(node.name).length() : outer.length() + 1));
        StringBuilder text = new StringBuilder(header(node, name)).append("{");
        if (isEnum(node)) {
            text.append(node.fields.stream().filter(field -> (field.access & ACC_ENUM) != 0)
                    .map(field -> spelling.name(field.name))
                    .collect(Collectors.joining(",", "", ";")));
        }
        Set<List<String>> declared = new HashSet<>();
        for (FieldNode field : node.fields) {
            boolean implied = (field.access & ACC_ENUM) != 0 && isEnum(node) || field == outerField(node)
                    || node.recordComponents != null && (field.access & ACC_STATIC) == 0;
            if (!implied && !field.name.startsWith("$") && isFirst(declared, key(node.name, field.name, field.desc))) {
                text.append(field(node, field));
            }
        }
        List<MethodNode> methods = new ArrayList<>(node.methods);
        methods.sort(Comparator.comparing(method -> method != target));
        for (MethodNode method : methods) {
            boolean implied = method.name.equals("<clinit>") || (method.access & ACC_BRIDGE) != 0
                    || (method.access & ACC_SYNTHETIC) != 0 && method.name.matches("<init>|(lambda|access|)\\$.*")
                    || isEnum(node) && (method.name + method.desc).matches(OF_EVERY_ENUM);
            if ((method == target || !implied) && isFirst(declared, key(node.name, method.name, method.desc))) {
                text.append(method(node, method, name));
            }
        }
        spelling.outers.forEach((member, around) ->
                text.append(around.equals(node.name) ? source(nest.get(member)) : ""));
        return text + "}";
    }

    private boolean isFirst(Set<List<String>> declared, List<String> key) {
        if (declared.add(key)) {
            return true;
        }
        ambiguous.add(key);
        return false;
    }

    private String header(ClassNode node, String name) {
        boolean isInterface = (node.access & ACC_INTERFACE) != 0;
        // A supertype that Java cannot name, as some of Scala's, is passed over.
        List<String> supertypes = new ArrayList<>(node.interfaces);
        supertypes.removeIf(one -> !spelling.canName(one));
        supertypes.add(0, draft.classes.superclasses(node.name).stream().skip(1).filter(spelling::canName)
                .findFirst().orElse(Classes.OBJECT));
        Spelling.Parts parts = parts(
                node.signature, supertypes.stream().map(one -> "L" + one + ";").collect(Collectors.joining()));
        // A local class stands here as a member, so it declares the type variables of its method too.
        MethodNode around = methodAround(node);
        Spelling.Parts aroundParts = around == null ? null : parts(around.signature, around.desc);
        if (aroundParts != null) {
            aroundParts.variables().forEach(parts.variables()::putIfAbsent);
        }
        String text = (node == top || isInner(node) ? "public " : "public static ");
        name += variables(parts);
        if (isInterface || isEnum(node)) {
            text += (isInterface ? "interface " : "enum ") + name;
        } else if (node.recordComponents != null) {
            text += "record " + name + node.recordComponents.stream()
                    .map(part -> parts(part.signature, part.descriptor).types().get(0) + " " + spelling.name(part.name))
                    .collect(Collectors.joining(",", "(", ")"));
        } else {
            text += modifiers(node.access & ACC_ABSTRACT) + "class " + name
                    + (node.superName == null ? "" : " extends " + parts.types().get(0));
        }
        String interfaces = String.join(",", parts.types().subList(1, parts.types().size()));
        return text + (interfaces.isEmpty() ? "" : (isInterface ? " extends " : " implements ") + interfaces);
    }

    /** Only constants are final here: who may set a final field is for the verifier to say. */
    private String field(ClassNode node, FieldNode field) {
        boolean captured = field.name.startsWith(CAPTURED) && node != top;
        Spelling.Parts parts = parts(captured ? capturedSignature(node, field) : field.signature, field.desc);
        if (parts == null) {
            return "";
        }
        int constant = ACC_STATIC | ACC_FINAL;
        boolean isConstant = field.value != null && (field.access & constant) == constant;
        return modifiers(field.access) + (isConstant ? "final " : "") + parts.types().get(0) + " "
                + spelling.name(captured ? field.name.substring(CAPTURED.length()) : field.name)
                + (isConstant ? "=" + Spelling.literal(field.value, field.desc) : "") + ";";
    }

    private String method(ClassNode node, MethodNode method, String className) {
        boolean constructs = method.name.equals("<init>");
        int count = Type.getArgumentCount(method.desc);
        int implicit = !constructs ? 0 : Math.min(count, isEnum(node) ? 2 : isInner(node) ? 1 : 0);
        Spelling.Parts parts = parts(method.signature, method.desc);
        if (parts != null && parts.types().size() != count && parts.types().size() != count - implicit) {
            parts = parts(null, method.desc);
        }
        if (parts == null) {
            if (method == target) {
                throw new Refusal(0, "The method's descriptor has a local class, which Java cannot name here",
                        BodyCompiler.USE_LISTING);
            }
            return "";
        }
        StringJoiner list = new StringJoiner(",", "(", ")");
        for (int index = implicit; index < count; index++) {
            String type = parts.types().get(parts.types().size() - count + index);
            if (index == count - 1 && (method.access & ACC_VARARGS) != 0 && type.endsWith("[]")) {
                type = type.substring(0, type.length() - 2) + "...";
            }
            list.add(type + " " + spelling.name(method == target ? parameters.get(index) : "$" + index));
        }
        boolean isDefault = (node.access & ACC_INTERFACE) != 0
                && (method.access & (ACC_STATIC | ACC_PRIVATE | ACC_ABSTRACT)) == 0;
        String name = constructs ? className
                : parts.result() + " " + spelling.name(method.name.equals("<clinit>") ? INITIALISER : method.name);
        String body = method == target ? "{" + GAP + "}" : (method.access & ACC_ABSTRACT) != 0 ? ";" : "{}";
        int access = constructs && isEnum(node) ? 0 : method.access;
        return modifiers(access) + (isDefault ? "default " : "") + variables(parts) + name + list + body;
    }

    /** From the signature if that can be written, else from the descriptor, else null. */
    private Spelling.Parts parts(String signature, String descriptor) {
        for (String text : signature != null && generic ? List.of(signature, descriptor) : List.of(descriptor)) {
            try {
                return spelling.read(text);
            } catch (Spelling.Impossible impossible) {
                // The next may do.
            }
        }
        return null;
    }

    private static String variables(Spelling.Parts parts) {
        return parts.variables().isEmpty() ? "" : "<" + String.join(",", parts.variables().values()) + ">";
    }

    private static String modifiers(int access) {
        return MODIFIERS.keySet().stream().filter(flag -> (access & flag) != 0).map(MODIFIERS::get)
                .collect(Collectors.joining());
    }
}

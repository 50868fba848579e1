package jarlab;

import java.util.*;
import java.util.stream.Collectors;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InnerClassNode;

/**
 * Names and types as source. Obfuscators use keywords as names, and give a class the name of a package, which
 * then hides it. So every name is a placeholder that the parser swaps back, and every top-level class has an
 * alias that nothing can hide.
 */
final class Spelling {
    /** The type cannot be written in Java, or its signature is malformed. */
    static final class Impossible extends RuntimeException {}

    /** By placeholder. */
    final Map<String, String> names = new HashMap<>();
    /** By internal name. */
    final Map<String, String> aliases = new LinkedHashMap<>();
    /** The stub's nested classes, local ones too, each with the class around it. */
    final Map<String, String> outers = new LinkedHashMap<>();

    private final Classes classes;
    private String signature;
    private int at;

    Spelling(Classes classes) {
        this.classes = classes;
    }

    String name(String name) {
        String placeholder = "$name$" + names.size();
        names.put(placeholder, name);
        return placeholder;
    }

    static InnerClassNode entryOf(ClassNode node) {
        return node.innerClasses.stream().filter(one -> one.name.equals(node.name)).findFirst().orElse(null);
    }

    boolean canName(String internalName) {
        ClassNode node = classes.find(internalName);
        InnerClassNode entry = node == null ? null : entryOf(node);
        return entry == null || outers.containsKey(internalName) || isMember(entry) && canName(entry.outerName);
    }

    static boolean isMember(InnerClassNode entry) {
        return entry.outerName != null && entry.name.equals(entry.outerName + "$" + entry.innerName);
    }

    private String outerOf(String internalName) {
        ClassNode node = classes.find(internalName);
        InnerClassNode entry = node == null ? null : entryOf(node);
        return outers.getOrDefault(internalName, entry != null && isMember(entry) ? entry.outerName : null);
    }

    /** For an import or a package, where nothing can be hidden. */
    String qualified(String internalName) {
        String outer = outerOf(internalName);
        return outer != null ? qualified(outer) + "." + name(internalName.substring(outer.length() + 1))
                : Arrays.stream(internalName.split("/")).map(this::name).collect(Collectors.joining("."));
    }

    private String className(String internalName) {
        String outer = outerOf(internalName);
        if (outer != null) {
            return className(outer) + "." + name(internalName.substring(outer.length() + 1));
        }
        if (!canName(internalName)) {
            throw new Impossible();
        }
        return aliases.computeIfAbsent(internalName, unused -> "$type$" + aliases.size());
    }

    /** A class's or method's signature or descriptor, as source. `types` are supertypes or parameters. */
    record Parts(Map<String, String> variables, List<String> types, String result) {}

    /** JVMS 4.7.9.1. A field's type is the only one of `types`. */
    Parts read(String text) {
        signature = text;
        at = 0;
        try {
            Map<String, String> variables = variables();
            boolean isMethod = take('(');
            List<String> types = new ArrayList<>();
            while (isMethod ? !take(')') : at < signature.length()) {
                types.add(type());
            }
            return new Parts(variables, types, isMethod ? type() : null);
        } catch (IndexOutOfBoundsException malformed) {
            throw new Impossible();
        }
    }

    private Map<String, String> variables() {
        Map<String, String> variables = new LinkedHashMap<>();
        if (take('<')) {
            while (!take('>')) {
                String variable = until(":");
                List<String> bounds = new ArrayList<>();
                while (take(':')) {
                    if (signature.charAt(at) != ':') {
                        bounds.add(type());
                    }
                }
                variables.put(variable, name(variable) + " extends " + String.join("&", bounds));
            }
        }
        return variables;
    }

    private String type() {
        char kind = signature.charAt(at++);
        return switch (kind) {
            case '[' -> type() + "[]";
            case '*' -> "?";
            case '+' -> "? extends " + type();
            case '-' -> "? super " + type();
            case 'T', 'L' -> {
                String text = kind == 'T' ? name(until(";")) : className(until("<.;")) + arguments();
                while (take('.')) {
                    text += "." + name(until("<.;")) + arguments();
                }
                at++;
                yield text;
            }
            case 'B', 'C', 'D', 'F', 'I', 'J', 'S', 'V', 'Z' -> Type.getType(String.valueOf(kind)).getClassName();
            default -> throw new Impossible();
        };
    }

    private String arguments() {
        StringJoiner arguments = new StringJoiner(",", "<", ">").setEmptyValue("");
        if (take('<')) {
            while (!take('>')) {
                arguments.add(type());
            }
        }
        return arguments.toString();
    }

    private boolean take(char wanted) {
        boolean found = signature.charAt(at) == wanted;
        at += found ? 1 : 0;
        return found;
    }

    private String until(String ends) {
        int start = at;
        while (ends.indexOf(signature.charAt(at)) < 0) {
            at++;
        }
        return signature.substring(start, at);
    }

    static String literal(Object value, String descriptor) {
        if (value instanceof String text) {
            StringBuilder quoted = new StringBuilder("\"");
            // A Unicode escape of a quote or a line end would end the literal.
            text.chars().forEach(unit -> quoted.append(String.format(unit < 128 ? "\\%03o" : "\\u%04x", unit)));
            return quoted + "\"";
        }
        if (descriptor.equals("Z")) {
            return String.valueOf(!value.equals(0));
        }
        String digits = switch (value.toString()) {
            case "NaN" -> "0.0/0";
            case "Infinity" -> "1.0/0";
            case "-Infinity" -> "-1.0/0";
            default -> value + (value instanceof Long ? "L" : value instanceof Float ? "f" : "");
        };
        return "(" + Type.getType(descriptor).getClassName() + ")(" + digits + ")";
    }
}

package jarlab;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.objectweb.asm.tree.*;

/** Replaces a string wherever code or a field's constant holds it. */
final class Literals {
    private static final String ARGUMENT = "\u0001";
    private static final String CONSTANT = "\u0002";

    private final String old;
    private final String replacement;
    private final boolean substring;

    Literals(String old, String replacement, boolean substring) {
        this.old = old;
        this.replacement = replacement;
        this.substring = substring;
    }

    /** In the whole class where `name` is null. */
    void replaceIn(Draft draft, String name, String descriptor) {
        for (FieldNode field : draft.node.fields) {
            if (name == null || field.name.equals(name) && field.desc.equals(descriptor)) {
                field.value = replaced(field.value);
            }
        }
        for (MethodNode method : draft.node.methods) {
            if (name == null || method.name.equals(name) && method.desc.equals(descriptor)) {
                for (AbstractInsnNode instruction : method.instructions) {
                    if (replaceIn(instruction, draft, method)) {
                        draft.touched.add(method);
                    }
                }
            }
        }
    }

    private boolean replaceIn(AbstractInsnNode instruction, Draft draft, MethodNode method) {
        if (instruction instanceof LdcInsnNode load && load.cst instanceof String before) {
            load.cst = replaced(before);
            if (!before.equals(load.cst) && isCaseLabel(load, before, method)) {
                throw new Refusal(0, "The string is a case label in " + Refusal.id(draft.node.name, method.name,
                        method.desc) + ", whose switch goes by its hash code", "Give that method a new body.");
            }
            return !before.equals(load.cst);
        }
        if (instruction instanceof InvokeDynamicInsnNode site) {
            Object[] before = site.bsmArgs;
            boolean joins = site.bsm.getOwner().equals("java/lang/invoke/StringConcatFactory");
            site.bsmArgs = joins && before.length > 0 && before[0] instanceof String
                    ? recipe(before) : Arrays.stream(before).map(this::replaced).toArray();
            return !Arrays.equals(before, site.bsmArgs);
        }
        return false;
    }

    private Object replaced(Object value) {
        if (value instanceof String text && substring) {
            return text.replace(old, replacement);
        }
        return old.equals(value) ? replacement : value;
    }

    /** A recipe's literals stand between its markers; one that holds a marker has to become a constant. */
    private Object[] recipe(Object[] arguments) {
        Iterator<Object> constants = Arrays.asList(arguments).listIterator(1);
        StringBuilder recipe = new StringBuilder();
        List<Object> result = new ArrayList<>();
        for (String piece : ((String) arguments[0]).split("(?=[\\x01\\x02])|(?<=[\\x01\\x02])")) {
            if (piece.equals(ARGUMENT)) {
                recipe.append(piece);
                continue;
            }
            Object text = replaced(piece.equals(CONSTANT) && constants.hasNext() ? constants.next() : piece);
            if (!piece.equals(CONSTANT) && text instanceof String plain
                    && !plain.contains(ARGUMENT) && !plain.contains(CONSTANT)) {
                recipe.append(plain);
            } else {
                recipe.append(CONSTANT);
                result.add(text);
            }
        }
        result.add(0, recipe.toString());
        return result.toArray();
    }

    private static boolean isCaseLabel(LdcInsnNode load, String text, MethodNode method) {
        if (!(load.getNext() instanceof MethodInsnNode call && call.name.equals("equals"))) {
            return false;
        }
        int hash = text.hashCode();
        for (AbstractInsnNode one : method.instructions) {
            boolean hashes = one.getPrevious() instanceof MethodInsnNode before && before.name.equals("hashCode");
            if (hashes && (one instanceof LookupSwitchInsnNode lookup && lookup.keys.contains(hash)
                    || one instanceof TableSwitchInsnNode table && table.min <= hash && hash <= table.max)) {
                return true;
            }
        }
        return false;
    }
}

package jarlab;

import static jarlab.Patcher.list;
import static jarlab.Patcher.number;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.*;

/**
 * Builds a method from a parsed listing: "steps", each [line, kind, opcode, operands...], and perhaps
 * "throws". The parser has checked the operands and the labels.
 */
final class Assembler {
    private final Draft draft;
    private final MethodNode method;
    private final List<LocalVariableNode> oldVariables;
    private final Map<Object, LabelNode> labels = new HashMap<>();

    Assembler(Draft draft, MethodNode method) {
        this.draft = draft;
        this.method = method;
        oldVariables = method.localVariables == null ? List.of() : method.localVariables;
    }

    void assemble(Map<String, Object> listing) {
        draft.clearCode(method);
        if (listing.containsKey("throws")) {
            method.exceptions = list(listing.get("throws"));
        }
        for (List<Object> step : Patcher.<List<Object>>list(listing.get("steps"))) {
            Object part = part((String) step.get(1), number(step.get(2)), step.subList(3, step.size()).toArray());
            draft.lines.put(part, number(step.get(0)));
            if (part instanceof AbstractInsnNode instruction) {
                method.instructions.add(instruction);
            } else if (part instanceof TryCatchBlockNode handler) {
                method.tryCatchBlocks.add(handler);
            } else {
                method.localVariables.add((LocalVariableNode) part);
            }
        }
        draft.written.add(method);
    }

    private Object part(String kind, int opcode, Object[] with) {
        return switch (kind) {
            case "plain" -> new InsnNode(opcode);
            case "int" -> new IntInsnNode(opcode, number(with[0]));
            case "local" -> new VarInsnNode(opcode, number(with[0]));
            case "increment" -> new IincInsnNode(number(with[0]), number(with[1]));
            case "jump" -> new JumpInsnNode(opcode, label(with[0]));
            case "constant" -> new LdcInsnNode(constant(with[0]));
            case "type" -> new TypeInsnNode(opcode, (String) with[0]);
            case "dimensions" -> new MultiANewArrayInsnNode((String) with[0], number(with[1]));
            case "field" -> new FieldInsnNode(opcode, (String) with[0], (String) with[1], (String) with[2]);
            case "method" -> new MethodInsnNode(
                    opcode, (String) with[0], (String) with[1], (String) with[2], isInterface(with[0], with[3]));
            case "dynamic" -> new InvokeDynamicInsnNode(
                    (String) with[0], (String) with[1], (Handle) constant(with[2]), constants(with[3]));
            case "table" -> {
                List<Object> keys = list(with[1]);
                int last = number(keys.get(keys.size() - 1));
                yield new TableSwitchInsnNode(number(keys.get(0)), last, label(with[0]), labels(with[2]));
            }
            case "lookup" -> new LookupSwitchInsnNode(
                    label(with[0]), list(with[1]).stream().mapToInt(Patcher::number).toArray(), labels(with[2]));
            case "label" -> label(with[0]);
            case "line" -> {
                LabelNode here = new LabelNode();
                method.instructions.add(here);
                yield new LineNumberNode(number(with[0]), here);
            }
            case "catch" -> new TryCatchBlockNode(label(with[1]), label(with[2]), label(with[3]), (String) with[0]);
            default -> variable(number(with[0]), (String) with[1], (String) with[2], label(with[3]), label(with[4]));
        };
    }

    /** Where the listing does not say, the class itself does. */
    private boolean isInterface(Object owner, Object said) {
        return said == null ? draft.classes.isInterface((String) owner) : (Boolean) said;
    }

    /** A listing shows no generic types, so a variable that is still there keeps its own. */
    private LocalVariableNode variable(int slot, String name, String descriptor, LabelNode start, LabelNode end) {
        List<LocalVariableNode> same = new ArrayList<>(oldVariables);
        same.removeIf(old -> old.index != slot || !old.name.equals(name) || !old.desc.equals(descriptor));
        String signature = null;
        if (!same.isEmpty()) {
            signature = same.get(0).signature;
            oldVariables.remove(same.get(0));
        }
        return new LocalVariableNode(name, descriptor, signature, start, end, slot);
    }

    private LabelNode label(Object name) {
        return labels.computeIfAbsent(name, unused -> new LabelNode());
    }

    private LabelNode[] labels(Object names) {
        return list(names).stream().map(this::label).toArray(LabelNode[]::new);
    }

    private static Object[] constants(Object values) {
        return list(values).stream().map(Assembler::constant).toArray();
    }

    /** From [kind, parts...]. Floats come as their bits, which keeps every NaN. */
    static Object constant(Object value) {
        Object[] with = list(value).toArray();
        return switch ((String) with[0]) {
            case "I" -> Integer.valueOf(number(with[1]));
            case "J" -> Long.valueOf(((Number) with[1]).longValue());
            case "F" -> Float.valueOf(Float.intBitsToFloat(number(with[1])));
            case "D" -> Double.valueOf(Double.longBitsToDouble(((Number) with[1]).longValue()));
            case "class" -> Type.getObjectType((String) with[1]);
            case "methodtype" -> Type.getMethodType((String) with[1]);
            case "handle" -> new Handle(number(with[1]), (String) with[2], (String) with[3], (String) with[4],
                    Boolean.TRUE.equals(with[5]));
            case "dynamic" -> new ConstantDynamic(
                    (String) with[1], (String) with[2], (Handle) constant(with[3]), constants(with[4]));
            default -> with[1];
        };
    }
}

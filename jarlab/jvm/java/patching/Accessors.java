package jarlab;

import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.*;

/**
 * Before Java 11, a class reached the private members of the class around it through synthetic methods there.
 * A patch changes one class, so it uses those that the original compiler left. Without one, the verifier objects.
 */
final class Accessors implements Opcodes {
    private Accessors() {}

    static void reach(Draft draft, InsnList code, FieldInsnNode field) {
        if (isOutOfReach(draft, field.owner, field.name, field.desc)) {
            reroute(draft, code, field, field.owner, field);
        }
    }

    /** `compiled` is the method as the stub has it, where that is an accessor which ecj made up. */
    static void reach(Draft draft, InsnList code, MethodInsnNode call, MethodNode compiled) {
        if (compiled != null && (compiled.access & ACC_SYNTHETIC) != 0 && !call.owner.equals(draft.node.name)) {
            if (!reroute(draft, code, call, call.owner, onlyUse(compiled))) {
                throw new Refusal(draft.lineOf(call), "Only " + Refusal.dotted(call.owner) + " itself may use this "
                        + "member of its superclass", "Add a method there that uses it, and call that.");
            }
        } else if (isOutOfReach(draft, call.owner, call.name, call.desc)) {
            reroute(draft, code, call, call.owner, call);
        }
    }

    private static boolean isOutOfReach(Draft draft, String owner, String name, String descriptor) {
        Classes.Member member = draft.classes.resolve(owner, name, descriptor);
        return member != null && member.is(ACC_PRIVATE) && !Classes.areNestmates(member.owner(), draft.node);
    }

    private static boolean reroute(
            Draft draft, InsnList code, AbstractInsnNode use, String owner, AbstractInsnNode wanted) {
        for (MethodNode accessor : draft.classes.withCode(owner).methods) {
            boolean constructs = accessor.name.equals("<init>");
            if ((accessor.access & (ACC_SYNTHETIC | ACC_PRIVATE)) != ACC_SYNTHETIC
                    || !constructs && (accessor.access & ACC_STATIC) == 0 || !isSame(onlyUse(accessor), wanted)) {
                continue;
            }
            if (constructs) {
                // Its extra parameters only set it apart from the private constructor.
                int extra = Type.getArgumentCount(accessor.desc) - Type.getArgumentCount(((MethodInsnNode) use).desc);
                for (; extra > 0; extra--) {
                    code.insertBefore(use, new InsnNode(ACONST_NULL));
                }
            }
            MethodInsnNode call = new MethodInsnNode(constructs ? INVOKESPECIAL : INVOKESTATIC, owner, accessor.name,
                    accessor.desc);
            draft.lines.put(call, draft.lineOf(use));
            code.set(use, call);
            // javac's setters return the value.
            int unwanted = resultSize(call) - resultSize(use);
            if (unwanted > 0) {
                code.insert(call, new InsnNode(unwanted == 1 ? POP : POP2));
            }
            return true;
        }
        return false;
    }

    private static int resultSize(AbstractInsnNode use) {
        if (use instanceof FieldInsnNode field) {
            return use.getOpcode() == GETFIELD || use.getOpcode() == GETSTATIC ? Type.getType(field.desc).getSize() : 0;
        }
        return Type.getReturnType(((MethodInsnNode) use).desc).getSize();
    }

    /** The one thing that a method does besides passing values on, else null. */
    static AbstractInsnNode onlyUse(MethodNode method) {
        List<AbstractInsnNode> uses = new ArrayList<>(List.of(method.instructions.toArray()));
        uses.removeIf(one -> one.getOpcode() < 0 || one instanceof VarInsnNode
                || one.getOpcode() >= DUP && one.getOpcode() <= DUP2_X2
                || one.getOpcode() >= IRETURN && one.getOpcode() <= RETURN);
        return uses.size() == 1 ? uses.get(0) : null;
    }

    private static boolean isSame(AbstractInsnNode first, AbstractInsnNode second) {
        if (first instanceof FieldInsnNode one && second instanceof FieldInsnNode other) {
            return one.getOpcode() == other.getOpcode() && one.name.equals(other.name) && one.desc.equals(other.desc)
                    && one.owner.equals(other.owner);
        }
        return first instanceof MethodInsnNode one && second instanceof MethodInsnNode other
                && one.name.equals(other.name) && one.desc.equals(other.desc) && one.owner.equals(other.owner);
    }
}

package jarlab;

import static jarlab.Refusal.dotted;

import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.*;

/** Checks what a method refers to (JVMS 5.4), and that the class's version allows its instructions. */
final class LinkChecker implements Opcodes {
    /** What each kind of method handle stands for, from kind 1 on. */
    private static final int[] HANDLE_OPCODES = {
        GETFIELD, GETSTATIC, PUTFIELD, PUTSTATIC, INVOKEVIRTUAL, INVOKESTATIC, INVOKESPECIAL, INVOKESPECIAL,
        INVOKEINTERFACE};

    private final Draft draft;
    private final Classes classes;
    private final ClassNode self;
    private final MethodNode method;
    private Consumer<Refusal> report = this::refuseIfNew;
    private Set<String> oldFlaws;
    private int line;

    LinkChecker(Draft draft, MethodNode method) {
        this.draft = draft;
        this.classes = draft.classes;
        this.self = draft.node;
        this.method = method;
    }

    void check() {
        for (AbstractInsnNode instruction : method.instructions) {
            line = draft.lineOf(instruction);
            check(instruction);
        }
        for (TryCatchBlockNode handler : method.tryCatchBlocks) {
            line = draft.lineOf(handler);
            if (handler.type != null) {
                checkClass(handler.type);
            }
        }
    }

    /** The class may be meant for a newer JDK or for a library that is not open. That is not the patch's fault. */
    private void refuseIfNew(Refusal flaw) {
        if (oldFlaws == null) {
            oldFlaws = new HashSet<>();
            for (MethodNode old : Classes.parse(draft.original, 0).methods) {
                LinkChecker checker = new LinkChecker(draft, old);
                checker.report = found -> oldFlaws.add(found.getMessage());
                checker.check();
            }
        }
        if (!oldFlaws.contains(flaw.getMessage())) {
            throw flaw;
        }
        draft.notices.add(flaw.getMessage() + ". That was so before the patch.");
    }

    private void flaw(String reason, String suggestion) {
        report.accept(new Refusal(line, reason, suggestion));
    }

    private void check(AbstractInsnNode instruction) {
        int opcode = instruction.getOpcode();
        if (instruction instanceof FieldInsnNode field) {
            checkMember(opcode, field.owner, field.name, field.desc, false);
        } else if (instruction instanceof MethodInsnNode call) {
            checkMember(opcode, call.owner, call.name, call.desc, call.itf);
        } else if (instruction instanceof TypeInsnNode type) {
            ClassNode node = checkClass(type.desc);
            if (opcode == NEW && (type.desc.startsWith("[") || node != null && (node.access & ACC_ABSTRACT) != 0)) {
                flaw(dotted(type.desc) + " is not a class that can have instances", "");
            }
        } else if (instruction instanceof MultiANewArrayInsnNode array) {
            checkClass(array.desc);
        } else if (instruction instanceof LdcInsnNode load) {
            checkConstant(load.cst);
        } else if (instruction instanceof InvokeDynamicInsnNode site) {
            if (draft.version() < V1_7) {
                flaw(draft.age() + ", which has no invokedynamic, which lambdas and method references need",
                        "Write a loop, or " + Refusal.ADD_CLASS);
            }
            checkConstant(site.bsm);
            Arrays.stream(site.bsmArgs).forEach(this::checkConstant);
        } else if ((opcode == JSR || opcode == RET) && draft.version() > V1_6) {
            flaw(draft.age() + ", which has no jsr or ret", "");
        }
    }

    private void require(int version, String feature) {
        if (draft.version() < version) {
            flaw(draft.age() + ", which has no " + feature, "");
        }
    }

    private void checkConstant(Object constant) {
        if (constant instanceof Type type && type.getSort() == Type.METHOD) {
            require(V1_7, "method type constants");
        } else if (constant instanceof Type type) {
            require(V1_5, "class literals; use Class.forName");
            checkClass(type.getInternalName());
        } else if (constant instanceof Handle handle) {
            require(V1_7, "method handle constants");
            checkMember(HANDLE_OPCODES[handle.getTag() - 1], handle.getOwner(), handle.getName(), handle.getDesc(),
                    handle.isInterface());
        } else if (constant instanceof ConstantDynamic dynamic) {
            require(V11, "dynamic constants");
            checkConstant(dynamic.getBootstrapMethod());
            for (int index = 0; index < dynamic.getBootstrapMethodArgumentCount(); index++) {
                checkConstant(dynamic.getBootstrapMethodArgument(index));
            }
        }
    }

    /** Null for an array, or a class that is missing. */
    private ClassNode checkClass(String name) {
        if (name.startsWith("[")) {
            Type element = Type.getType(name).getElementType();
            if (element.getSort() == Type.OBJECT) {
                checkClass(element.getInternalName());
            }
            return null;
        }
        ClassNode node = classes.find(name);
        if (node == null) {
            flaw("There is no class " + dotted(name), "If it is spelled right: " + Refusal.ADD_LIBRARY);
        } else if ((node.access & ACC_PUBLIC) == 0 && !isNeighbour(node)) {
            flaw(dotted(name) + " is not public, and is in another package", "");
        }
        return node;
    }

    private void checkMember(int opcode, String owner, String name, String descriptor, boolean ofInterface) {
        String id = Refusal.id(owner, name, descriptor);
        boolean isMethod = descriptor.startsWith("(");
        if (ofInterface && opcode != INVOKEINTERFACE) {
            require(V1_8, "calls of an interface's static or default methods");
        }
        if (checkClass(owner) == null) {
            if (owner.startsWith("[") && classes.resolve(Classes.OBJECT, name, descriptor) == null) {
                flaw("There is no " + id, "");
            }
            return;
        }
        boolean isInterface = classes.isInterface(owner);
        if (isMethod && (isInterface != ofInterface || opcode == (isInterface ? INVOKEVIRTUAL : INVOKEINTERFACE))) {
            flaw(dotted(owner) + (isInterface ? " is an interface" : " is a class") + ", and is not called as one", "");
        }
        if (opcode == INVOKESPECIAL && !name.equals("<init>") && !self.interfaces.contains(owner)) {
            List<String> chain = classes.superclasses(self.name);
            if (!chain.contains(owner) && classes.missing(chain).isEmpty()) {
                flaw("invokespecial needs this class, a superclass or a direct interface, not " + dotted(owner), "");
            }
        }
        Classes.Member member = classes.resolve(owner, name, descriptor);
        if (member != null) {
            checkUse(opcode, id, member);
            return;
        }
        Set<String> gaps = name.equals("<init>") ? Set.of() : classes.missing(classes.lineage(owner));
        if (gaps.isEmpty()) {
            flaw("There is no " + id, "");
        } else {
            draft.notices.add(id + " could not be looked up, for lack of " + dotted(gaps) + ".");
        }
    }

    private void checkUse(int opcode, String id, Classes.Member member) {
        ClassNode holder = member.owner();
        if (member.is(ACC_STATIC) != (opcode == GETSTATIC || opcode == PUTSTATIC || opcode == INVOKESTATIC)) {
            flaw(id + (member.is(ACC_STATIC) ? " is static" : " is not static") + ", and is not used so", "");
        }
        if (member.is(ACC_PRIVATE) ? !Classes.areNestmates(holder, self)
                : !member.is(ACC_PUBLIC) && !isNeighbour(holder) && !(member.is(ACC_PROTECTED) && mayExtend(holder))) {
            flaw(dotted(self.name) + " has no access to " + id, "Change that member's access first.");
        }
        if (opcode == INVOKESPECIAL && member.is(ACC_ABSTRACT) && !classes.isInterface(holder.name)) {
            flaw(id + " is abstract", "");
        }
        if (member.is(ACC_FINAL) && (opcode == PUTFIELD || opcode == PUTSTATIC)) {
            // Before version 53 the JVM lets any method of the class set its final fields.
            boolean initialises = method.name.equals(opcode == PUTFIELD ? "<init>" : "<clinit>");
            if (holder != self || !initialises && draft.version() >= V9) {
                flaw(id + " is final, and " + method.name + " may not set it", "Take `final` off the field first.");
            }
        }
    }

    private boolean mayExtend(ClassNode holder) {
        List<String> chain = classes.superclasses(self.name);
        return chain.contains(holder.name) || !classes.missing(chain).isEmpty();
    }

    private boolean isNeighbour(ClassNode other) {
        return Classes.packageOf(other.name).equals(Classes.packageOf(self.name));
    }
}

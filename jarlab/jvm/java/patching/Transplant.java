package jarlab;

import java.util.*;
import java.util.stream.Stream;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.*;

/** Moves compiled code from the stub into the real class, with the lambdas and switch tables that it needs. */
final class Transplant implements Opcodes {
    private final Draft draft;
    private final ClassNode self;
    private final Stub stub;
    private final Map<String, ClassNode> compiled;
    private final MethodNode target;
    private final Map<Object, String> adopted = new IdentityHashMap<>();
    private final int sourceLine;

    Transplant(Draft draft, Stub stub, Map<String, ClassNode> compiled, MethodNode target) {
        this.draft = draft;
        this.self = draft.node;
        this.stub = stub;
        this.compiled = compiled;
        this.target = target;
        sourceLine = Arrays.stream(target.instructions.toArray()).filter(LineNumberNode.class::isInstance)
                .mapToInt(one -> ((LineNumberNode) one).line).findFirst().orElse(0);
    }

    /** {@code ids} are those of the members, where it is known which are meant. */
    static String renameFirst(List<String> key, List<String> ids) {
        return Refusal.dotted(key.get(0)) + " has several members called " + key.get(1)
                + " that Java cannot tell apart" + (ids.isEmpty() ? "" : ": " + String.join(", ", ids))
                + ". Rename them first, or edit the method's disassembly, which names each exactly.";
    }

    private static List<String> namesakes(ClassNode node, List<String> key) {
        return Stream.concat(node.fields.stream().map(one -> List.of(one.name, one.desc)),
                        node.methods.stream().map(one -> List.of(one.name, one.desc)))
                .filter(one -> Stub.key(node.name, one.get(0), one.get(1)).equals(key))
                .map(one -> Refusal.id(node.name, one.get(0), one.get(1))).toList();
    }

    void from(MethodNode source) {
        Set<String> before = fieldsSetBy(target);
        move(source, target);
        before.removeAll(fieldsSetBy(target));
        boolean delegates = Arrays.stream(target.instructions.toArray()).anyMatch(one ->
                one instanceof MethodInsnNode call && call.name.equals(target.name) && call.owner.equals(self.name));
        if (target.name.startsWith("<") && !before.isEmpty() && !delegates) {
            draft.notices.add("The old code set " + String.join(", ", before) + ", and the new body does not. Source "
                    + "shows such a value beside its field, but it is part of " + target.name + ".");
        }
    }

    private Set<String> fieldsSetBy(MethodNode method) {
        Set<String> names = new LinkedHashSet<>();
        for (AbstractInsnNode one : method.instructions) {
            if (one.getOpcode() == (target.name.equals("<init>") ? PUTFIELD : PUTSTATIC)
                    && ((FieldInsnNode) one).owner.equals(self.name)) {
                names.add(((FieldInsnNode) one).name);
            }
        }
        return names;
    }

    private void move(MethodNode source, MethodNode method) {
        draft.clearCode(method);
        draft.written.add(method);
        InsnList code = method.instructions = source.instructions;
        method.tryCatchBlocks = source.tryCatchBlocks;
        method.localVariables = source.localVariables;
        int line = 1;
        for (AbstractInsnNode one : code.toArray()) {
            if (one instanceof LineNumberNode number) {
                line = number.line;
                code.remove(one);
                continue;
            }
            draft.lines.put(one, line);
            if (one instanceof FieldInsnNode field) {
                adapt(code, field, line);
            } else if (one instanceof MethodInsnNode call) {
                adapt(code, call, line);
            } else if (one instanceof InvokeDynamicInsnNode site) {
                adapt(site, line);
            }
        }
        // The body's own lines would pass for the source file's, so a stack trace gets the method's first.
        if (sourceLine > 0) {
            LabelNode start = new LabelNode();
            code.insert(new LineNumberNode(sourceLine, start));
            code.insert(start);
        }
    }

    private void adapt(InsnList code, FieldInsnNode field, int line) {
        checkUnambiguous(field.owner, field.name, field.desc, line);
        ClassNode owner = stub.nest.get(field.owner);
        FieldNode made = owner == null ? null : Classes.declaredField(compiled.get(owner.name), field.name, field.desc);
        if (made == null) {
            return;
        }
        if (field.name.startsWith("$SWITCH_TABLE$") && owner == self) {
            field.name = adopted.computeIfAbsent(made, unused -> adopt(made));
        } else if (Classes.declaredField(owner, field.name, field.desc) != null) {
            Accessors.reach(draft, code, field);
        } else if (Classes.declaredField(owner, Stub.CAPTURED + field.name, field.desc) != null) {
            field.name = Stub.CAPTURED + field.name;
        } else if (field.name.startsWith("this$") && stub.outerField(owner) != null) {
            field.name = stub.outerField(owner).name;
        } else if (field.name.startsWith("this$") && field.getOpcode() == PUTFIELD) {
            // From Java 18 on, a class that never uses its outer instance has no field for it.
            code.set(field, new InsnNode(POP2));
        } else if (field.name.equals("$assertionsDisabled")) {
            code.insertBefore(field, new LdcInsnNode(Type.getObjectType(stub.top.name)));
            code.insertBefore(field,
                    new MethodInsnNode(INVOKEVIRTUAL, "java/lang/Class", "desiredAssertionStatus", "()Z"));
            code.insertBefore(field, new InsnNode(ICONST_1));
            code.set(field, new InsnNode(IXOR));
        }
    }

    private void adapt(InsnList code, MethodInsnNode call, int line) {
        checkUnambiguous(call.owner, call.name, call.desc, line);
        MethodNode made = stub.nest.containsKey(call.owner)
                ? Classes.declaredMethod(compiled.get(call.owner), call.name, call.desc) : null;
        if (made != null && call.name.startsWith("access$") && Accessors.onlyUse(made) instanceof FieldInsnNode read
                && read.name.startsWith("this$")) {
            // ecj reads an outer class's own outer instance through an accessor. javac reads the field.
            FieldInsnNode field = new FieldInsnNode(GETFIELD, read.owner, read.name, read.desc);
            draft.lines.put(field, line);
            code.set(call, field);
            adapt(code, field, line);
            return;
        }
        call.name = adopt(call.owner, call.name, call.desc, line);
        if (call.getOpcode() != INVOKESTATIC && needsSpecial(call.owner, call.name, call.desc)) {
            call.setOpcode(INVOKESPECIAL);
        }
        if (stub.nest.containsKey(call.owner)) {
            Accessors.reach(draft, code, call, made);
        }
    }

    private void adapt(InvokeDynamicInsnNode site, int line) {
        for (int index = 0; index < site.bsmArgs.length; index++) {
            if (site.bsmArgs[index] instanceof Handle handle) {
                checkUnambiguous(handle.getOwner(), handle.getName(), handle.getDesc(), line);
                String name = adopt(handle.getOwner(), handle.getName(), handle.getDesc(), line);
                boolean special = (handle.getTag() == H_INVOKEVIRTUAL || handle.getTag() == H_INVOKEINTERFACE)
                        && needsSpecial(handle.getOwner(), name, handle.getDesc());
                site.bsmArgs[index] = new Handle(special ? H_INVOKESPECIAL : handle.getTag(), handle.getOwner(), name,
                        handle.getDesc(), handle.isInterface());
            }
        }
        if (compiled.get(self.name).methods.stream().anyMatch(one -> one.name.equals("$deserializeLambda$"))) {
            draft.notices.add("A serializable lambda in the body runs, but cannot be deserialized.");
        }
    }

    /** Before nestmates, only invokespecial called a private method. */
    private boolean needsSpecial(String owner, String name, String descriptor) {
        MethodNode method = owner.equals(self.name) ? Classes.declaredMethod(self, name, descriptor) : null;
        return draft.version() < V11 && method != null && (method.access & ACC_PRIVATE) != 0;
    }

    private void checkUnambiguous(String owner, String name, String descriptor, int line) {
        Classes.Member member = draft.classes.resolve(owner, name, descriptor);
        List<String> key = Stub.key(member == null ? owner : member.owner().name, name, descriptor);
        // Of another class's namesakes the compiler takes one, and says nothing.
        boolean guessed = member != null && !stub.nest.containsKey(member.owner().name)
                && Stub.sharedKeys(member.owner(), ACC_PRIVATE | ACC_SYNTHETIC).contains(key);
        if (guessed || stub.ambiguous.contains(key)) {
            List<String> ids = member == null ? List.of() : namesakes(member.owner(), key);
            throw new Refusal(line, name + " is ambiguous", renameFirst(key, ids));
        }
    }

    /** The method's name in the real class. One that the compiler made up is copied there. */
    private String adopt(String owner, String name, String descriptor, int line) {
        MethodNode made = owner.equals(self.name)
                ? Classes.declaredMethod(compiled.get(owner), name, descriptor) : null;
        if (made == null || (made.access & ACC_SYNTHETIC) == 0 || name.equals("<init>")) {
            return name;
        }
        if (!adopted.containsKey(made)) {
            String purpose = switch (target.name) {
                case "<init>" -> "new";
                case "<clinit>" -> "static";
                default -> target.name;
            };
            if (name.startsWith("$SWITCH_TABLE$") && (self.access & ACC_INTERFACE) != 0) {
                throw new Refusal(line, "A switch on an enum needs a field that an interface cannot have", "Use if.");
            }
            MethodNode copy = draft.method(unused(name.startsWith("lambda$") ? "lambda$" + purpose : name), descriptor);
            copy.access = ACC_PRIVATE | ACC_SYNTHETIC | made.access & ACC_STATIC;
            adopted.put(made, copy.name);
            move(made, copy);
        }
        return adopted.get(made);
    }

    private String adopt(FieldNode table) {
        FieldNode copy = draft.field(unused(table.name), table.desc);
        copy.access = table.access & ~ACC_FINAL;
        return copy.name;
    }

    private String unused(String stem) {
        Set<String> taken = new HashSet<>();
        self.methods.forEach(method -> taken.add(method.name));
        self.fields.forEach(field -> taken.add(field.name));
        int number = 0;
        while (taken.contains(stem + "$" + number)) {
            number++;
        }
        return stem + "$" + number;
    }
}

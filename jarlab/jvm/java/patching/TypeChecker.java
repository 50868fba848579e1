package jarlab;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.*;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicValue;
import org.objectweb.asm.tree.analysis.BasicVerifier;

/** ASM's verifier, with the JVM's rules for references (JVMS 4.10.1) over the snapshot's hierarchy. */
final class TypeChecker extends BasicVerifier {
    private static final Type THROWABLE = Type.getObjectType("java/lang/Throwable");

    /** A value whose type reads as in Java, and which may be an object that no constructor has run on. */
    static final class Reference extends BasicValue {
        /** The `new` instruction, or for `this` the constructor. Null once it is initialised. */
        final Object maker;

        Reference(Type type, Object maker) {
            super(type);
            this.maker = maker;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Reference that && maker == that.maker && getType().equals(that.getType());
        }

        @Override
        public int hashCode() {
            return getType().hashCode();
        }

        @Override
        public String toString() {
            String name = getType().getClassName();
            return maker == null ? name : maker instanceof MethodNode ? "uninitialised this" : "uninitialised " + name;
        }
    }

    /** Missing classes that kept a check from being made, or two types from being joined exactly. */
    final Set<String> missing = new LinkedHashSet<>();

    private final Draft draft;
    private final Classes classes;
    private final MethodNode method;

    TypeChecker(Draft draft, MethodNode method) {
        super(ASM9);
        this.draft = draft;
        this.classes = draft.classes;
        this.method = method;
    }

    static Object makerOf(BasicValue value) {
        return value instanceof Reference reference ? reference.maker : null;
    }

    @Override
    public BasicValue newValue(Type type) {
        return type != null && isReference(type) ? new Reference(type, null) : super.newValue(type);
    }

    @Override
    public BasicValue newParameterValue(boolean isInstanceMethod, int local, Type type) {
        boolean unborn = local == 0 && method.name.equals("<init>") && draft.node.superName != null;
        return unborn ? new Reference(type, method) : newValue(type);
    }

    @Override
    public BasicValue newOperation(AbstractInsnNode insn) throws AnalyzerException {
        BasicValue value = super.newOperation(insn);
        return insn.getOpcode() == NEW ? new Reference(value.getType(), insn) : value;
    }

    @Override
    public BasicValue unaryOperation(AbstractInsnNode insn, BasicValue value) throws AnalyzerException {
        switch (insn.getOpcode()) {
            case ATHROW -> require(insn, value, THROWABLE);
            case CHECKCAST, INSTANCEOF -> require(insn, value, BasicValue.REFERENCE_VALUE.getType());
            case GETFIELD -> checkProtected((FieldInsnNode) insn, value);
            default -> { }
        }
        return super.unaryOperation(insn, value);
    }

    @Override
    public BasicValue binaryOperation(AbstractInsnNode insn, BasicValue first, BasicValue second)
            throws AnalyzerException {
        if (insn instanceof FieldInsnNode field) {
            // A constructor may set its own class's fields before it calls super.
            boolean early = makerOf(first) == method && field.owner.equals(draft.node.name)
                    && Classes.declaredField(draft.node, field.name, field.desc) != null;
            checkProtected(field, first);
            return super.binaryOperation(insn, early ? newValue(first.getType()) : first, second);
        }
        if ((insn.getOpcode() == IF_ACMPEQ || insn.getOpcode() == IF_ACMPNE) && first.isReference()
                && second.isReference()) {
            return null;
        }
        return super.binaryOperation(insn, first, second);
    }

    @Override
    public BasicValue ternaryOperation(AbstractInsnNode insn, BasicValue array, BasicValue index, BasicValue value)
            throws AnalyzerException {
        if (insn.getOpcode() == AASTORE) {
            require(insn, array, Type.getType("[Ljava/lang/Object;"));
        }
        return super.ternaryOperation(insn, array, index, value);
    }

    @Override
    public BasicValue naryOperation(AbstractInsnNode insn, List<? extends BasicValue> values) throws AnalyzerException {
        if (!(insn instanceof MethodInsnNode call) || call.getOpcode() == INVOKESTATIC) {
            return super.naryOperation(insn, values);
        }
        BasicValue receiver = values.get(0);
        if (call.name.equals("<init>")) {
            checkConstruction(call, receiver);
            BasicValue[] ready = values.toArray(BasicValue[]::new);
            ready[0] = newValue(receiver.getType());
            return super.naryOperation(insn, List.of(ready));
        }
        if (call.getOpcode() == INVOKESPECIAL) {
            require(insn, receiver, Type.getObjectType(draft.node.name));
        } else if (call.getOpcode() == INVOKEVIRTUAL && !(call.name.equals("clone") && isArrayValue(receiver))) {
            checkProtected(insn, call.owner, call.name, call.desc, receiver);
        }
        return super.naryOperation(insn, values);
    }

    private void checkConstruction(MethodInsnNode call, BasicValue receiver) throws AnalyzerException {
        Object maker = makerOf(receiver);
        boolean ofSuper = maker == method && call.owner.equals(draft.node.superName);
        if (maker == null || !ofSuper && !call.owner.equals(receiver.getType().getInternalName())) {
            throw new AnalyzerException(call, "A constructor of " + Refusal.dotted(call.owner) + " cannot run on "
                    + (maker == null ? "an object that is already initialised" : receiver));
        }
        if (maker != method) {
            checkProtected(call, call.owner, call.name, call.desc, newValue(receiver.getType()));
        }
    }

    private void checkProtected(FieldInsnNode field, BasicValue receiver) throws AnalyzerException {
        checkProtected(field, field.owner, field.name, field.desc, receiver);
    }

    /** JVMS 4.10.1.8. */
    private void checkProtected(
            AbstractInsnNode insn, String owner, String name, String descriptor, BasicValue receiver)
            throws AnalyzerException {
        String self = draft.node.name;
        if (owner.equals(self) || !classes.superclasses(self).contains(owner)) {
            return;
        }
        Classes.Member member = classes.resolve(owner, name, descriptor);
        if (member != null && member.is(ACC_PROTECTED)
                && !Classes.packageOf(member.owner().name).equals(Classes.packageOf(self))
                && !isSubTypeOf(receiver, newValue(Type.getObjectType(self)))) {
            throw new AnalyzerException(insn, Refusal.id(owner, name, descriptor) + " is protected, so here it can "
                    + "only be used on a " + Refusal.dotted(self) + ", and not on " + receiver);
        }
    }

    private void require(AbstractInsnNode insn, BasicValue value, Type type) throws AnalyzerException {
        if (!isSubTypeOf(value, newValue(type))) {
            throw new AnalyzerException(insn, null, newValue(type), value);
        }
    }

    @Override
    public void returnOperation(AbstractInsnNode insn, BasicValue value, BasicValue expected) throws AnalyzerException {
        if (expected == null) {
            throw new AnalyzerException(insn, "A void method cannot return a value");
        }
        super.returnOperation(insn, value, expected);
    }

    @Override
    protected boolean isArrayValue(BasicValue value) {
        return value.isReference() && (value.getType().getSort() == Type.ARRAY || value.getType().equals(NULL_TYPE));
    }

    @Override
    protected BasicValue getElementValue(BasicValue array) {
        return array.getType().equals(NULL_TYPE) ? array : newValue(component(array.getType()));
    }

    @Override
    protected boolean isSubTypeOf(BasicValue value, BasicValue expected) {
        if (!value.isReference() || !expected.isReference()) {
            return expected.equals(value);
        }
        return makerOf(value) == null && isAssignable(value.getType(), expected.getType());
    }

    boolean isThrowable(String name) {
        return isAssignable(Type.getObjectType(name), THROWABLE);
    }

    private boolean isAssignable(Type from, Type to) {
        if (from.equals(to) || !isReference(from) || !isReference(to)) {
            return from.equals(to);
        }
        String target = to.getInternalName();
        if (from.equals(NULL_TYPE) || target.equals(Classes.OBJECT)) {
            return true;
        }
        if (from.getSort() == Type.ARRAY) {
            return to.getSort() == Type.ARRAY ? isAssignable(component(from), component(to))
                    : target.equals("java/lang/Cloneable") || target.equals("java/io/Serializable");
        }
        if (to.getSort() == Type.ARRAY) {
            return false;
        }
        // The JVM lets any object stand for an interface, and checks only when a method is called.
        if (classes.isInterface(target)) {
            return true;
        }
        List<String> lineage = classes.lineage(from.getInternalName());
        if (lineage.contains(target)) {
            return true;
        }
        ClassNode known = classes.find(target);
        if (known != null && (known.access & ACC_FINAL) != 0) {
            return false;
        }
        Set<String> gaps = classes.missing(known == null ? lineage : classes.superclasses(from.getInternalName()));
        missing.addAll(gaps);
        missing.addAll(classes.missing(List.of(target)));
        return !gaps.isEmpty();
    }

    /** It has to agree with the frames that ClassWriter computes. */
    @Override
    public BasicValue merge(BasicValue first, BasicValue second) {
        if (first.equals(second) && second.equals(first)) {
            return first;
        }
        if (!first.isReference() || !second.isReference() || makerOf(first) != null || makerOf(second) != null) {
            return BasicValue.UNINITIALIZED_VALUE;
        }
        return newValue(join(first.getType(), second.getType()));
    }

    private Type join(Type first, Type second) {
        if (first.equals(second) || second.equals(NULL_TYPE)) {
            return first;
        }
        if (first.equals(NULL_TYPE)) {
            return second;
        }
        if (first.getSort() == Type.OBJECT && second.getSort() == Type.OBJECT) {
            String common = classes.commonSuperclass(first.getInternalName(), second.getInternalName());
            if (common.equals(Classes.OBJECT)) {
                missing.addAll(classes.missing(classes.superclasses(first.getInternalName())));
                missing.addAll(classes.missing(classes.superclasses(second.getInternalName())));
            }
            return Type.getObjectType(common);
        }
        if (first.getSort() == second.getSort() && isReference(component(first)) && isReference(component(second))) {
            return Type.getType("[" + join(component(first), component(second)).getDescriptor());
        }
        return Type.getObjectType(Classes.OBJECT);
    }

    private static Type component(Type array) {
        return Type.getType(array.getDescriptor().substring(1));
    }

    private static boolean isReference(Type type) {
        return type.getSort() == Type.OBJECT || type.getSort() == Type.ARRAY;
    }
}

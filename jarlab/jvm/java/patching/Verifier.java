package jarlab;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.*;
import org.objectweb.asm.tree.analysis.*;

/** Refuses code that the JVM would not verify or link. */
final class Verifier implements Opcodes {
    private static final Pattern PLACE = Pattern.compile("^Error at instruction (\\d+): ");
    private static final Pattern PRIMITIVE = Pattern.compile("(?<=[Ee]xpected |found )[IJFDA.](?=,|$)");
    private static final Map<String, String> WORDS = Map.of(
            "I", "int", "J", "long", "F", "float", "D", "double", "A", "a return address", ".", "an unset variable");

    private final Draft draft;
    private final MethodNode method;
    private final TypeChecker types;

    private Verifier(Draft draft, MethodNode method) {
        this.draft = draft;
        this.method = method;
        types = new TypeChecker(draft, method);
    }

    static void verify(Draft draft, MethodNode method) {
        new LinkChecker(draft, method).check();
        Verifier verifier = new Verifier(draft, method);
        verifier.checkTables();
        verifier.noteDeadCode(verifier.analyze());
        if (!verifier.types.missing.isEmpty()) {
            draft.notices.add("Some types could not be checked, for lack of " + Refusal.dotted(verifier.types.missing)
                    + ". " + Refusal.ADD_LIBRARY);
        }
    }

    private void checkTables() {
        for (TryCatchBlockNode handler : method.tryCatchBlocks) {
            if (position(handler.start) >= position(handler.end)) {
                throw new Refusal(draft.lineOf(handler), "The handler covers no instruction");
            }
            if (handler.type != null && !types.isThrowable(handler.type)) {
                throw new Refusal(draft.lineOf(handler), Refusal.dotted(handler.type) + " is not a Throwable");
            }
        }
        List<Object> seen = new ArrayList<>();
        for (LocalVariableNode variable : method.localVariables == null
                ? List.<LocalVariableNode>of() : List.copyOf(method.localVariables)) {
            int start = position(variable.start);
            int end = position(variable.end);
            List<Object> key = List.of(start, end, variable.name, variable.index);
            // The JVM rejects such debugging information, which deleting an instruction can leave behind.
            if (start > end || start == method.instructions.size() || seen.contains(key)) {
                method.localVariables.remove(variable);
            }
            seen.add(key);
        }
        for (AbstractInsnNode one : method.instructions.toArray()) {
            if (one instanceof LineNumberNode && position(one) == method.instructions.size()) {
                method.instructions.remove(one);
            }
        }
    }

    /** The index of the first real instruction from there on. */
    private int position(AbstractInsnNode from) {
        while (from != null && from.getOpcode() < 0) {
            from = from.getNext();
        }
        return from == null ? method.instructions.size() : method.instructions.indexOf(from);
    }

    private Frame<BasicValue>[] analyze() {
        Analyzer<BasicValue> analyzer = new Analyzer<>(types) {
            @Override
            protected Frame<BasicValue> newFrame(int locals, int stack) {
                return new Construction(locals, stack);
            }

            @Override
            protected Frame<BasicValue> newFrame(Frame<? extends BasicValue> frame) {
                return new Construction(frame.getLocals(), frame.getMaxStackSize()).init(frame);
            }
        };
        try {
            return analyzer.analyzeAndComputeMaxs(draft.node.name, method);
        } catch (AnalyzerException error) {
            Matcher index = PLACE.matcher(error.getMessage());
            AbstractInsnNode place = index.find()
                    ? method.instructions.get(Integer.parseInt(index.group(1))) : method.instructions.getLast();
            String reason = PRIMITIVE.matcher(index.replaceFirst("")).replaceAll(match -> WORDS.get(match.group()));
            throw new Refusal(draft.lineOf(place), reason, types.missing.isEmpty() ? ""
                    : "The cause may be the lack of " + Refusal.dotted(types.missing) + ". " + Refusal.ADD_LIBRARY);
        }
    }

    private void noteDeadCode(Frame<BasicValue>[] frames) {
        for (int index = 0; index < frames.length; index++) {
            AbstractInsnNode one = method.instructions.get(index);
            if (frames[index] == null && one.getOpcode() > NOP && one.getOpcode() != ATHROW
                    && Rewriter.needsFrames(draft, method)) {
                draft.notices.add("Code that cannot be reached, first on line " + draft.lineOf(one) + ", became nop.");
                return;
            }
        }
    }

    /** A frame that follows objects from `new` to their constructor, which ASM's own does not. */
    private final class Construction extends Frame<BasicValue> {
        private boolean awaitsSuper = method.name.equals("<init>") && draft.node.superName != null;

        Construction(int locals, int stack) {
            super(locals, stack);
        }

        @Override
        public Frame<BasicValue> init(Frame<? extends BasicValue> frame) {
            awaitsSuper = ((Construction) frame).awaitsSuper;
            return super.init(frame);
        }

        @Override
        public boolean merge(Frame<? extends BasicValue> frame, Interpreter<BasicValue> interpreter)
                throws AnalyzerException {
            if (awaitsSuper != ((Construction) frame).awaitsSuper) {
                throw new AnalyzerException(null, "Paths meet with and without a call of super(...) or this(...)");
            }
            if (getStackSize() != frame.getStackSize()) {
                throw new AnalyzerException(null, "Paths meet with " + getStackSize() + " and with "
                        + frame.getStackSize() + " values on the stack");
            }
            boolean changed = super.merge(frame, interpreter);
            for (int index = 0; index < getStackSize(); index++) {
                if (getStack(index) == BasicValue.UNINITIALIZED_VALUE) {
                    throw new AnalyzerException(null, "Paths meet with different kinds of value on the stack");
                }
            }
            return changed;
        }

        @Override
        public void execute(AbstractInsnNode insn, Interpreter<BasicValue> interpreter) throws AnalyzerException {
            if (insn.getOpcode() == RETURN && awaitsSuper) {
                throw new AnalyzerException(insn, "A constructor must call super(...) or this(...) before it returns");
            }
            BasicValue born = null;
            if (insn instanceof MethodInsnNode call && call.name.equals("<init>")) {
                int depth = getStackSize() - Type.getArgumentCount(call.desc) - 1;
                born = depth < 0 ? null : getStack(depth);
            }
            super.execute(insn, interpreter);
            if (born != null) {
                initialise(born);
            }
        }

        private void initialise(BasicValue born) {
            BasicValue ready = types.newValue(born.getType());
            awaitsSuper &= TypeChecker.makerOf(born) != method;
            for (int index = 0; index < getLocals(); index++) {
                setLocal(index, born.equals(getLocal(index)) ? ready : getLocal(index));
            }
            for (int index = 0; index < getStackSize(); index++) {
                setStack(index, born.equals(getStack(index)) ? ready : getStack(index));
            }
        }
    }
}

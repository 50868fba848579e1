package jarlab;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jetbrains.java.decompiler.code.CodeConstants;
import org.jetbrains.java.decompiler.code.Instruction;
import org.jetbrains.java.decompiler.main.ClassesProcessor;
import org.jetbrains.java.decompiler.main.ClassesProcessor.ClassNode;
import org.jetbrains.java.decompiler.main.DecompilerContext;
import org.jetbrains.java.decompiler.main.Fernflower;
import org.jetbrains.java.decompiler.main.extern.IContextSource;
import org.jetbrains.java.decompiler.main.extern.IFernflowerLogger;
import org.jetbrains.java.decompiler.main.extern.TextTokenVisitor;
import org.jetbrains.java.decompiler.main.plugins.PluginSources;
import org.jetbrains.java.decompiler.main.rels.MethodWrapper;
import org.jetbrains.java.decompiler.modules.decompiler.exps.VarExprent;
import org.jetbrains.java.decompiler.modules.decompiler.stats.Statement;
import org.jetbrains.java.decompiler.struct.ContextUnit;
import org.jetbrains.java.decompiler.struct.StructClass;
import org.jetbrains.java.decompiler.struct.StructContext;
import org.jetbrains.java.decompiler.struct.StructMethod;
import org.jetbrains.java.decompiler.struct.attr.StructEnclosingMethodAttribute;
import org.jetbrains.java.decompiler.struct.attr.StructGeneralAttribute;
import org.jetbrains.java.decompiler.struct.attr.StructInnerClassesAttribute;
import org.jetbrains.java.decompiler.struct.gen.FieldDescriptor;
import org.jetbrains.java.decompiler.struct.gen.MethodDescriptor;
import org.jetbrains.java.decompiler.util.TextBuffer;
import org.jetbrains.java.decompiler.util.token.TextRange;

/** Drives Vineflower, with a context for each nest so that a nest reads the same alone and in an export. */
public final class Vineflower extends Decompiler {
    private static final Map<String, Object> OPTIONS = Map.of(
            "indent-string", "    ",
            "preferred-line-length", "120",
            "include-runtime", "0",
            "dump-bytecode-on-error", "0",
            "dump-exception-on-error", "0",
            "error-message", "",
            "log-level", "ERROR");
    private static final String GAVE_UP = "// $VF: Couldn't be decompiled";
    private static final Pattern JAVAC_NAMES = Pattern.compile("lambda\\$|access\\$|\\$|<");
    private static final Recent<StructClass> PARSED = new Recent<>();

    static {
        // The Kotlin plug-in would print Kotlin, with few of its symbols marked.
        PluginSources.PLUGIN_SOURCES.clear();
    }

    private Consumer<MethodWrapper> inspector = method -> {};

    private Vineflower(Map<String, Object> request, Function<String, byte[]> classes) {
        super(request, classes);
    }

    public static Object decompile(
            Map<String, Object> request, Function<String, byte[]> classes, Consumer<Object> emit)
            throws InterruptedException {
        return new Vineflower(request, classes).run(emit);
    }

    /** Pairs of a slot and an offset for the local that the text of "method", in "nest", calls "name". */
    @SuppressWarnings("unchecked")
    public static Object usesOfLocal(
            Map<String, Object> request, Function<String, byte[]> classes, Consumer<Object> emit) throws Exception {
        List<List<Integer>> uses = new ArrayList<>();
        Vineflower engine = new Vineflower(request, classes);
        engine.inspector = method -> {
            String id = method.classStruct.qualifiedName.replace('/', '.') + "." + method.methodStruct.getName()
                    + method.methodStruct.getDescriptor();
            if (method.root != null && id.equals(request.get("method"))) {
                visitVariables(method.root, variable -> {
                    Integer slot = method.varproc.getVarOriginalIndex(variable.getIndex());
                    if (variable.bytecode != null && variable.getName().equals(request.get("name"))) {
                        variable.bytecode.stream().forEach(offset -> uses.add(List.of(slot == null ? -1 : slot, offset)));
                    }
                });
            }
        };
        engine.decompile((List<String>) request.get("nest"), new Output());
        return uses;
    }

    private static void visitVariables(Statement statement, Consumer<VarExprent> visitor) {
        statement.getStats().forEach(inner -> visitVariables(inner, visitor));
        for (var part : statement.getExprents() == null ? statement.getStatExprents() : statement.getExprents()) {
            if (part != null) {
                part.getAllExprents(true, true).stream().filter(VarExprent.class::isInstance)
                        .map(VarExprent.class::cast).forEach(visitor);
            }
        }
    }

    @Override
    void decompile(List<String> nest, Output output) throws Exception {
        Fernflower fernflower = new Fernflower(null, new HashMap<>(OPTIONS), IFernflowerLogger.NO_OP);
        try {
            StructContext context = DecompilerContext.getStructContext();
            fernflower.addSource(new Source(nest, output));
            lazyUnitsOf(context).add(new Library(output));
            showDisguisedMembers(context);
            placeOldAnonymousClasses(context, nest);
            ClassesProcessor processor = DecompilerContext.getClassProcessor();
            processor.loadClasses(null);
            introduceInnerClassesOfOthers(context, processor);
            StructClass root = context.getClass(nest.get(0));
            processor.processClass(root);
            // Writing discards the wrappers, and may itself give up on a method.
            List<MethodWrapper> methods = methodsOf(processor);
            methods.forEach(inspector);
            TextBuffer buffer = new TextBuffer(ClassesProcessor.AVERAGE_CLASS_SIZE);
            processor.writeClass(root, buffer);
            buffer.visitTokens(new Tokens(output));
            output.text = buffer.convertToStringAndAllowDataDiscard();
            // Where it cannot write a class, it leaves this comment in its place and reports nothing.
            if (output.text.strip().endsWith(GAVE_UP)) {
                throw new IllegalStateException("It could not write the class.");
            }
            output.flawed = output.text.contains(GAVE_UP);
            for (MethodWrapper method : methods) {
                if (method.decompileError != null) {
                    var failed = method.methodStruct;
                    output.gaveUp(method.classStruct.qualifiedName, failed.getName(), failed.getDescriptor());
                }
            }
        } finally {
            DecompilerContext.setCurrentContext(null);
        }
    }

    /** Obfuscators flag real code as synthetic or as a bridge, because decompilers hide those. */
    private static void showDisguisedMembers(StructContext context) throws IOException {
        for (StructClass owner : context.getOwnClasses()) {
            boolean disguised = owner.getFields().stream()
                    .anyMatch(field -> field.isSynthetic() && !field.getName().contains("$"));
            for (StructMethod method : owner.getMethods()) {
                if (!method.hasModifier(CodeConstants.ACC_BRIDGE)) {
                    disguised |= method.isSynthetic() && !JAVAC_NAMES.matcher(method.getName()).lookingAt();
                } else if (!onlyForwards(owner, method)) {
                    DecompilerContext.setProperty("remove-bridge", "0");
                    disguised = true;
                }
            }
            if (disguised) {
                DecompilerContext.setProperty("remove-synthetic", "0");
            }
        }
    }

    /** Vineflower inlines a class only by its EnclosingMethod, which compilers before Java 5 did not write. */
    private static void placeOldAnonymousClasses(StructContext context, List<String> nest) {
        var key = StructGeneralAttribute.ATTRIBUTE_ENCLOSING_METHOD;
        // Outer classes come first, so the first class to list an anonymous one is where it stands.
        for (String name : nest) {
            StructClass owner = context.getClass(name);
            StructInnerClassesAttribute table =
                    owner == null ? null : owner.getAttribute(StructGeneralAttribute.ATTRIBUTE_INNER_CLASSES);
            for (var entry : table == null ? List.<StructInnerClassesAttribute.Entry>of() : table.getEntries()) {
                boolean anonymous = entry.simpleName == null && nest.indexOf(entry.innerName) > nest.indexOf(name);
                StructClass inner = anonymous ? context.getClass(entry.innerName) : null;
                if (inner != null && !inner.hasAttribute(key)) {
                    var enclosing = new StructEnclosingMethodAttribute();
                    enclosing.setClassName(name);
                    inner.getAttributes().put(key, enclosing);
                }
            }
        }
    }

    /** Without a node for an inner class, its outer instance would be printed as an argument of "new". */
    private static void introduceInnerClassesOfOthers(StructContext context, ClassesProcessor processor) {
        for (StructClass owner : context.getOwnClasses()) {
            StructInnerClassesAttribute table = owner.getAttribute(StructGeneralAttribute.ATTRIBUTE_INNER_CLASSES);
            for (var entry : table == null ? List.<StructInnerClassesAttribute.Entry>of() : table.getEntries()) {
                boolean inner = entry.enclosingName != null && (entry.accessFlags & CodeConstants.ACC_STATIC) == 0;
                StructClass other = inner && entry.simpleName != null ? context.getClass(entry.innerName) : null;
                if (other != null && !other.isOwn()) {
                    var node = new ClassNode(ClassNode.Type.MEMBER, other);
                    node.simpleName = entry.simpleName;
                    node.access = entry.accessFlags;
                    StructClass outer = context.getClass(entry.enclosingName);
                    node.parent = new ClassNode(ClassNode.Type.ROOT, outer == null ? other : outer);
                    processor.getMapRootClasses().putIfAbsent(entry.innerName, node);
                }
            }
        }
    }

    private static boolean onlyForwards(StructClass owner, StructMethod method) throws IOException {
        if (!method.containsCode()) {
            return true;
        }
        int calls = 0;
        method.expandData(owner);
        for (Instruction instruction : method.getInstructionSequence()) {
            calls += instruction.group == CodeConstants.GROUP_INVOCATION ? 1 : 0;
        }
        method.releaseResources();
        return calls == 1 && !method.hasModifier(CodeConstants.ACC_STATIC);
    }

    private static List<MethodWrapper> methodsOf(ClassesProcessor processor) {
        List<MethodWrapper> methods = new ArrayList<>();
        for (ClassNode node : processor.getMapRootClasses().values()) {
            if (node.getWrapper() != null) {
                methods.addAll(node.getWrapper().getMethods());
            }
        }
        return methods;
    }

    /** The public way to add a library would parse its classes again for every nest. */
    @SuppressWarnings("unchecked")
    private static List<ContextUnit> lazyUnitsOf(StructContext context) throws ReflectiveOperationException {
        Field field = StructContext.class.getDeclaredField("lazyUnits");
        field.setAccessible(true);
        return (List<ContextUnit>) field.get(context);
    }

    private final class Source implements IContextSource {
        private final List<String> names;
        private final Output output;

        Source(List<String> names, Output output) {
            this.names = names;
            this.output = output;
        }

        @Override
        public String getName() {
            return "jarlab";
        }

        @Override
        public Entries getEntries() {
            return new Entries(names.stream().map(Entry::atBase).toList(), List.of(), List.of());
        }

        @Override
        public byte[] getClassBytes(String name) {
            return bytesOf(name, output);
        }

        @Override
        public InputStream getInputStream(String resource) {
            return null;
        }
    }

    private final class Library extends ContextUnit {
        private final Output output;

        Library(Output output) {
            super(new Source(List.of(), output), false, true, null, null);
            this.output = output;
        }

        @Override
        public StructClass tryLoadClass(String name) {
            boolean first = output.used.add(name);
            StructClass parsed = PARSED.get(scoped(name), () -> parse(name));
            // A parsed class remembers what it learnt from its supertypes, so they count as used too.
            if (first && parsed != null) {
                Arrays.stream(parsed.getInterfaceNames()).forEach(this::tryLoadClass);
                if (parsed.superClass != null) {
                    tryLoadClass(parsed.superClass.getString());
                }
            }
            return parsed;
        }

        private StructClass parse(String name) {
            try {
                return super.tryLoadClass(name);
            } catch (IOException | RuntimeException unreadable) {
                return null;
            }
        }
    }

    private static final class Tokens extends TextTokenVisitor {
        private final Output output;

        Tokens(Output output) {
            super(EMPTY);
            this.output = output;
        }

        @Override
        public void visitClass(TextRange range, boolean declaration, String name) {
            output.type(range.start, range.getEnd(), declaration, name);
        }

        @Override
        public void visitField(
                TextRange range, boolean declaration, String owner, String name, FieldDescriptor type) {
            output.field(range.start, range.getEnd(), declaration, owner, name, type.descriptorString);
        }

        @Override
        public void visitMethod(
                TextRange range, boolean declaration, String owner, String name, MethodDescriptor type) {
            output.method(range.start, range.getEnd(), declaration, owner, name, type.toString());
        }
    }
}

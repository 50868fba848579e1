package jarlab;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.benf.cfr.reader.api.ClassFileSource;
import org.benf.cfr.reader.bytecode.analysis.parse.utils.Pair;
import org.benf.cfr.reader.bytecode.analysis.types.JavaRefTypeInstance;
import org.benf.cfr.reader.bytecode.analysis.types.JavaTypeInstance;
import org.benf.cfr.reader.bytecode.analysis.types.MethodPrototype;
import org.benf.cfr.reader.entities.ClassFile;
import org.benf.cfr.reader.entities.ClassFileField;
import org.benf.cfr.reader.entities.Field;
import org.benf.cfr.reader.entities.Method;
import org.benf.cfr.reader.state.ClassFileSourceWrapper;
import org.benf.cfr.reader.state.DCCommonState;
import org.benf.cfr.reader.state.TypeUsageCollectingDumper;
import org.benf.cfr.reader.state.TypeUsageInformation;
import org.benf.cfr.reader.util.getopt.Options;
import org.benf.cfr.reader.util.getopt.OptionsImpl;
import org.benf.cfr.reader.util.output.DelegatingDumper;
import org.benf.cfr.reader.util.output.Dumper;
import org.benf.cfr.reader.util.output.IllegalIdentifierDump;
import org.benf.cfr.reader.util.output.StringStreamDumper;
import org.benf.cfr.reader.util.output.TypeContext;

/** Drives CFR. With the flag "literal" it shows the methods that a compiler made up, too. */
public final class Cfr extends Decompiler {
    private static final List<String> SUGAR = List.of(
            "innerclasses", "decodelambdas", "hidebridgemethods", "removeboilerplate", "removedeadmethods",
            "removeinnerclasssynthetics", "liftconstructorinit", "sugarenums", "sugarasserts", "recordtypes");
    private static final Pattern DECLARES_TYPE = Pattern.compile("(?s).*\\b(class|interface|enum|record) ");

    private Cfr(Map<String, Object> request, Function<String, byte[]> classes) {
        super(request, classes);
    }

    public static Object decompile(
            Map<String, Object> request, Function<String, byte[]> classes, Consumer<Object> emit)
            throws InterruptedException {
        return new Cfr(request, classes).run(emit);
    }

    @Override
    void decompile(List<String> nest, Output output) {
        Map<String, String> settings =
                new HashMap<>(Map.of("hideutf", "false", "caseinsensitivefs", "false", "sealed", "true"));
        if (flag("literal")) {
            SUGAR.forEach(option -> settings.put(option, "false"));
        }
        Options options = new OptionsImpl(settings);
        DCCommonState state = new DCCommonState(options, new ClassFileSourceWrapper(new Source(output)));
        ClassFile root = state.getClassFile(nest.get(0) + ".class");
        if (!flag("literal")) {
            root.loadInnerClasses(state);
        }
        TypeUsageCollectingDumper usage = new TypeUsageCollectingDumper(options, root);
        root.analyseTop(state, usage);
        Page page = new Page(state, output, new StringBuilder(), usage.getRealTypeUsageInformation());
        root.dump(new Writer(page, page.getTypeUsageInformation())).print("");
        output.text = page.text.toString();
        // CFR reports no failure in the body of a lambda that it inlined.
        output.flawed |= output.text.contains("This method has failed to decompile");
    }

    private static String internalName(JavaTypeInstance type) {
        return type.getDeGenerifiedType().getRawName().replace('.', '/');
    }

    /** The descriptor of the field that this name means in a class, or null where none is found. */
    private static String fieldDescriptor(DCCommonState state, JavaTypeInstance owner, String name) {
        ClassFile start = state.getClassFileOrNull(owner.getDeGenerifiedType());
        if (start == null) {
            return null;
        }
        List<ClassFile> holders = new ArrayList<>(List.of(start));
        if (!start.hasLocalField(name)) {
            start.getBindingSupers().getBoundSuperClasses().keySet()
                    .forEach(type -> holders.add(state.getClassFileOrNull(type)));
        }
        for (ClassFile holder : holders) {
            for (ClassFileField field : holder == null ? List.<ClassFileField>of() : holder.getFields()) {
                if (field.getRawFieldName().equals(name)) {
                    return holder.getConstantPool().getUTF8Entry(descriptorIndex(field.getField())).getValue();
                }
            }
        }
        return null;
    }

    /** CFR offers only a field's generic type, from which the erased one cannot be told. */
    private static int descriptorIndex(Field field) {
        try {
            var index = Field.class.getDeclaredField("descriptorIndex");
            index.setAccessible(true);
            return index.getInt(field);
        } catch (ReflectiveOperationException error) {
            throw new IllegalStateException(error);
        }
    }

    private final class Source implements ClassFileSource {
        private final Output output;

        Source(Output output) {
            this.output = output;
        }

        @Override
        public Pair<byte[], String> getClassFileContent(String path) throws IOException {
            byte[] bytes = bytesOf(path.substring(0, path.length() - ".class".length()), output);
            if (bytes == null) {
                throw new IOException("No class " + path);
            }
            return Pair.make(bytes, path);
        }

        @Override
        public String getPossiblyRenamedPath(String path) {
            return path;
        }

        @Override
        public Collection<String> addJar(String path) {
            return List.of();
        }

        @Override
        public void informAnalysisRelativePathDetail(String usePath, String classFilePath) {}
    }

    /** The text so far, and where its last word starts. */
    private static final class Page extends StringStreamDumper {
        final DCCommonState state;
        final Output output;
        final StringBuilder text;
        int lastStart;

        Page(DCCommonState state, Output output, StringBuilder text, TypeUsageInformation usage) {
            super(null, text, usage, state.getOptions(), IllegalIdentifierDump.Nop.getInstance());
            this.state = state;
            this.output = output;
            this.text = text;
        }

        @Override
        protected void write(String word) {
            lastStart = text.length();
            super.write(word);
        }
    }

    /** CFR's own token stream does not say which symbol a name stands for; its dumper is told. */
    private static final class Writer extends DelegatingDumper {
        private final Page page;
        private final TypeUsageInformation usage;

        Writer(Page page, TypeUsageInformation usage) {
            super(page);
            this.page = page;
            this.usage = usage;
        }

        @Override
        public TypeUsageInformation getTypeUsageInformation() {
            return usage;
        }

        @Override
        public Dumper withTypeUsageInformation(TypeUsageInformation nestedUsage) {
            return new Writer(page, nestedUsage);
        }

        @Override
        public void addSummaryError(Method method, String summary) {
            if (method != null && (summary.startsWith("Exception") || summary.startsWith("Unable to fully"))) {
                MethodPrototype prototype = method.getMethodPrototype();
                String owner = internalName(prototype.getClassType());
                page.output.gaveUp(owner, prototype.getName(), prototype.getOriginalDescriptor());
            }
        }

        @Override
        public Dumper dump(JavaTypeInstance type) {
            return dump(type, TypeContext.None);
        }

        @Override
        public Dumper dump(JavaTypeInstance type, TypeContext context) {
            type.dumpInto(this, usage, context);
            if (type instanceof JavaRefTypeInstance) {
                String before = page.text.substring(Math.max(0, page.lastStart - 12), page.lastStart);
                boolean declares = DECLARES_TYPE.matcher(before).matches();
                page.output.type(page.lastStart, page.text.length(), declares, internalName(type));
            }
            return this;
        }

        @Override
        public Dumper methodName(String name, MethodPrototype method, boolean special, boolean declares) {
            super.methodName(name, method, special, declares);
            if (method != null && method.getClassType() instanceof JavaRefTypeInstance owner) {
                page.output.method(page.lastStart, page.text.length(), declares, internalName(owner),
                        method.getName(), method.getOriginalDescriptor());
            }
            return this;
        }

        @Override
        public Dumper fieldName(
                String name, JavaTypeInstance owner, boolean hidden, boolean isStatic, boolean declares) {
            super.fieldName(name, owner, hidden, isStatic, declares);
            String descriptor = owner == null ? null : fieldDescriptor(page.state, owner, name);
            if (descriptor != null) {
                page.output.field(
                        page.lastStart, page.text.length(), declares, internalName(owner), name, descriptor);
            }
            return this;
        }
    }
}

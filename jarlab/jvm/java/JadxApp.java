package jarlab;

import jadx.api.CommentsLevel;
import jadx.api.DecompilationMode;
import jadx.api.ICodeInfo;
import jadx.api.JadxArgs;
import jadx.api.JadxDecompiler;
import jadx.api.data.ICodeRename;
import jadx.api.data.IJavaNodeRef.RefType;
import jadx.api.data.impl.JadxCodeData;
import jadx.api.data.impl.JadxCodeRef;
import jadx.api.data.impl.JadxCodeRename;
import jadx.api.data.impl.JadxNodeRef;
import jadx.api.impl.NoOpCodeCache;
import jadx.api.plugins.input.ICodeLoader;
import jadx.api.plugins.input.data.IClassData;
import jadx.api.usage.impl.EmptyUsageInfoCache;
import jadx.core.dex.attributes.AFlag;
import jadx.core.dex.attributes.AType;
import jadx.core.dex.info.ClassInfo;
import jadx.core.dex.info.FieldInfo;
import jadx.core.dex.info.MethodInfo;
import jadx.core.dex.instructions.args.ArgType;
import jadx.core.dex.nodes.ClassNode;
import jadx.core.dex.nodes.RootNode;
import jadx.plugins.input.dex.DexReader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** An app as jadx has loaded it. New names become jadx's aliases, so a rename loads nothing again. */
final class JadxApp {
    private static final Pattern TYPE = Pattern.compile("\\[*(?:L[^;]+;|[A-Z])");
    private static final Pattern RESOURCE_IDS = Pattern.compile("[./]R(\\$\\w+)*$");

    final List<byte[]> files;
    private final RootNode root;
    private final Set<ClassNode> printed = ConcurrentHashMap.newKeySet();
    private Renames applied;

    /** A `literal` one shows every method, at the price of gotos. */
    JadxApp(List<byte[]> files, Predicate<String> wanted, boolean literal) {
        this.files = files;
        JadxArgs args = new JadxArgs();
        args.setCodeCache(NoOpCodeCache.INSTANCE);
        args.setUsageInfoCache(new EmptyUsageInfoCache());
        args.setCodeNewLineStr("\n");
        args.setCommentsLevel(CommentsLevel.WARN);
        // Names and modifiers must be those that the tables show.
        args.setRenameFlags(Set.of());
        args.setRespectBytecodeAccModifiers(true);
        args.setDecompilationMode(literal ? DecompilationMode.SIMPLE : DecompilationMode.AUTO);
        args.setInlineMethods(!literal);
        args.setInlineAnonymousClasses(!literal);
        // These are the steps of JadxDecompiler.load(), without its plug-ins and temporary folders.
        root = new RootNode(new JadxDecompiler(args));
        root.init();
        root.loadClasses(List.of(new Loader(files, wanted)));
        root.finishClassLoad();
        root.initClassPath();
        root.runPreDecompileStage();
        root.initPasses();
        for (ClassNode node : root.getClasses()) {
            // jadx would write any equal constant's name for a literal. That is only reliable for resource ids.
            if (!isResourceIds(node.getRawName())) {
                root.getConstValues().removeForClass(node);
            }
            // It would also hide a synthetic method that has no caller to be inlined in.
            node.getMethods().stream()
                    .filter(method -> method.getUseIn().isEmpty())
                    .forEach(method -> method.remove(AFlag.METHOD_CANDIDATE_FOR_INLINE));
        }
    }

    static boolean isResourceIds(String className) {
        return RESOURCE_IDS.matcher(className).find();
    }

    private ClassNode find(String stored) {
        ClassNode node = root.resolveRawClass(stored.replace('/', '.'));
        if (node == null || node.getClsData() == null) {
            throw new IllegalStateException("It could not load the class.");
        }
        return node;
    }

    /**
     * Null where this load cannot print the class: it lies in another, or was printed before. Printing uses up
     * what jadx has worked out, and its ways to print again lose constructors, generics and inlined classes.
     */
    ICodeInfo print(String stored) {
        ClassNode node = find(stored);
        boolean own = !node.isInner() && !node.contains(AFlag.DONT_GENERATE);
        return own && printed.add(node) ? node.decompile() : null;
    }

    boolean isUsed() {
        return !printed.isEmpty();
    }

    /** The classes that a printed one uses, with their supertypes and inner classes. None for any other. */
    Set<String> surroundings(String stored) {
        ClassNode node = find(stored);
        Set<String> names = new HashSet<>();
        Deque<ClassNode> todo = new ArrayDeque<>(printed.contains(node) ? node.getDependencies() : List.of());
        for (ClassNode next = todo.poll(); next != null; next = todo.poll()) {
            if (names.add(next.getRawName().replace('.', '/'))) {
                todo.addAll(next.getInnerClasses());
                Stream.concat(Stream.ofNullable(next.getSuperClass()), next.getInterfaces().stream())
                        .map(root::resolveClass)
                        .filter(Objects::nonNull)
                        .forEach(todo::add);
            }
        }
        return names;
    }

    String hosts() {
        StringBuilder pairs = new StringBuilder();
        for (ClassNode node : root.getClasses()) {
            var anonymous = node.get(AType.ANONYMOUS_CLASS);
            ClassNode host = anonymous == null ? node.getParentClass() : anonymous.getOuterCls();
            if (host != node) {
                pairs.append(node.getRawName()).append(';').append(host.getRawName()).append(';');
            }
        }
        return pairs.toString();
    }

    void rename(Renames renames) {
        if (applied == renames) {
            return;
        }
        if (applied != null) {
            applied.classes.keySet().forEach(stored -> classInfo(stored).removeAlias());
            applied.members.keySet().forEach(member -> setAlias(member, member.name()));
        }
        applied = renames;
        renames.classes.entrySet().stream()
                .sorted(Map.Entry.comparingByKey(Comparator.comparingInt(String::length)))
                .forEach(entry -> setAlias(entry.getKey(), entry.getValue()));
        renames.members.forEach(this::setAlias);
        JadxCodeData data = new JadxCodeData();
        data.setRenames(renames.parameters.stream().map(this::parameterRename).toList());
        root.getArgs().setCodeData(data);
        root.notifyCodeDataListeners();
    }

    private void setAlias(String stored, String current) {
        ClassInfo info = classInfo(stored);
        int slash = current.lastIndexOf('/');
        if (info.isInner()) {
            info.changeShortName(current.substring(Math.max(slash, current.lastIndexOf('$')) + 1));
        } else {
            String folder = current.substring(0, Math.max(slash, 0));
            info.changePkgAndName(folder.replace('/', '.'), current.substring(slash + 1));
        }
    }

    private void setAlias(Renames.Member member, String name) {
        if (member.descriptor().startsWith("(")) {
            methodInfo(member).setAlias(name);
        } else {
            ArgType type = ArgType.parse(member.descriptor());
            FieldInfo.from(root, classInfo(member.owner()), member.name(), type).setAlias(name);
        }
    }

    private ICodeRename parameterRename(Renames.Parameter parameter) {
        MethodInfo method = methodInfo(parameter.method());
        JadxNodeRef node = new JadxNodeRef(RefType.METHOD, method.getDeclClass().getRawName(), method.getShortId());
        return new JadxCodeRename(node, JadxCodeRef.forMthArg(parameter.position()), parameter.name());
    }

    private MethodInfo methodInfo(Renames.Member method) {
        List<ArgType> types = new ArrayList<>(
                TYPE.matcher(method.descriptor()).results().map(MatchResult::group).map(ArgType::parse).toList());
        ArgType result = types.remove(types.size() - 1);
        return MethodInfo.fromDetails(root, classInfo(method.owner()), method.name(), types, result);
    }

    private ClassInfo classInfo(String stored) {
        return ClassInfo.fromName(root, stored.replace('/', '.'));
    }

    /** As Android does, it takes a class's first definition, and checks no checksum. */
    private record Loader(List<byte[]> files, Predicate<String> wanted) implements ICodeLoader {
        @Override
        public void visitClasses(Consumer<IClassData> consumer) {
            Set<String> seen = new HashSet<>();
            for (int index = 0; index < files.size(); index++) {
                new DexReader(index + 1, "", files.get(index), 0).visitClasses(data -> {
                    String name = nameOf(data);
                    if (name != null && wanted.test(name) && seen.add(name)) {
                        consumer.accept(data);
                    }
                });
            }
        }

        private static String nameOf(IClassData data) {
            try {
                return data.getType().substring(1, data.getType().length() - 1);
            } catch (RuntimeException unreadable) {
                return null;
            }
        }

        @Override
        public boolean isEmpty() {
            return false;
        }

        @Override
        public void close() {}
    }
}

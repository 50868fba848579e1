package jarlab;

import java.util.*;
import java.util.function.Consumer;
import org.eclipse.jdt.core.compiler.CharOperation;
import org.eclipse.jdt.core.compiler.IProblem;
import org.eclipse.jdt.internal.compiler.ASTVisitor;
import org.eclipse.jdt.internal.compiler.ClassFile;
import org.eclipse.jdt.internal.compiler.CompilationResult;
import org.eclipse.jdt.internal.compiler.Compiler;
import org.eclipse.jdt.internal.compiler.DefaultErrorHandlingPolicies;
import org.eclipse.jdt.internal.compiler.ast.*;
import org.eclipse.jdt.internal.compiler.batch.CompilationUnit;
import org.eclipse.jdt.internal.compiler.impl.CompilerOptions;
import org.eclipse.jdt.internal.compiler.impl.ReferenceContext;
import org.eclipse.jdt.internal.compiler.lookup.BlockScope;
import org.eclipse.jdt.internal.compiler.lookup.ClassScope;
import org.eclipse.jdt.internal.compiler.lookup.LookupEnvironment;
import org.eclipse.jdt.internal.compiler.lookup.ReferenceBinding;
import org.eclipse.jdt.internal.compiler.lookup.TagBits;
import org.eclipse.jdt.internal.compiler.parser.Parser;
import org.eclipse.jdt.internal.compiler.problem.DefaultProblemFactory;
import org.eclipse.jdt.internal.compiler.problem.ProblemReporter;
import org.eclipse.jdt.internal.compiler.problem.ProblemSeverities;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Compiles a body inside a {@link Stub}. The request has its "imports" and "statements", whose lines are the
 * user's, the names of its "parameters", the "words" in it, and the workspace's "classes" among those.
 */
final class BodyCompiler {
    static final String USE_LISTING = "Give the body as a listing instead.";
    /** Rules of the language that the JVM does not have. Obfuscators strip what they rest on. */
    private static final Set<Integer> WAIVED = Set.of(
            IProblem.UnhandledException, IProblem.UnhandledExceptionOnAutoClose, IProblem.UnreachableCatch,
            IProblem.UnhandledExceptionInDefaultConstructor, IProblem.UndefinedConstructorInDefaultConstructor,
            IProblem.FinalFieldAssignment, IProblem.EnumStaticFieldInInInitializerContext);

    private final Draft draft;
    private final Stub stub;
    private final Surroundings surroundings;
    private final List<String> words;
    private final String source;
    private final int importsStart;
    private final int importsEnd;
    private final int bodyStart;
    private final int bodyEnd;
    private AbstractMethodDeclaration declaration;

    private BodyCompiler(Draft draft, MethodNode method, Map<String, Object> request, boolean generic) {
        this.draft = draft;
        stub = new Stub(draft, method, Patcher.list(request.get("parameters")), generic);
        surroundings = new Surroundings(draft.classes, method, stub.nest.values());
        words = Patcher.list(request.get("words"));
        String folder = Classes.packageOf(stub.top.name);
        StringBuilder text = new StringBuilder();
        if (!folder.isEmpty()) {
            text.append("package " + stub.spelling.qualified(folder) + ";");
        }
        importsStart = text.length();
        importsEnd = text.append(request.get("imports")).length();
        List<String> open = new ArrayList<>(Patcher.list(request.get("unqualified")));
        text.append(surroundings.imports(open, folder, Patcher.map(request.get("classes")), stub.spelling));
        String[] around = stub.source(stub.top).split(Stub.GAP);
        bodyStart = text.append(around[0]).length();
        bodyEnd = text.append(request.get("statements")).append("\n").length();
        source = text.append(around[1]).toString();
    }

    static void compile(Draft draft, MethodNode method, Map<String, Object> request) {
        if (Stub.isEnum(draft.node) && method.name.equals("<clinit>")) {
            throw new Refusal(0, "An enum's static initialiser makes its constants, which Java cannot", USE_LISTING);
        }
        if (draft.node.outerClass != null && method.name.equals("<init>")) {
            throw new Refusal(0, "The constructor of a local or anonymous class has parameters that Java hides",
                    USE_LISTING);
        }
        // Where a generic signature disagrees with its descriptor, only the erased types give the method.
        for (boolean generic : List.of(true, false)) {
            BodyCompiler compiler = new BodyCompiler(draft, method, request, generic);
            Map<String, ClassNode> compiled = compiler.run();
            String name = method.name.equals("<clinit>") ? Stub.INITIALISER : method.name;
            ClassNode owner = compiled.get(draft.node.name);
            MethodNode result = owner == null ? null : Classes.declaredMethod(owner, name, method.desc);
            if (result != null) {
                new Transplant(draft, compiler.stub, compiled, method).from(result);
                return;
            }
        }
        throw new Refusal(0, "Java cannot declare a method like this one", USE_LISTING);
    }

    private Map<String, ClassNode> run() {
        CompilerOptions options = options();
        Compiler compiler = new Compiler(surroundings, DefaultErrorHandlingPolicies.proceedWithAllProblems(),
                options, result -> { }, new DefaultProblemFactory(Locale.ENGLISH));
        LookupEnvironment environment = compiler.lookupEnvironment;
        environment.problemReporter = compiler.problemReporter = new Reporter(compiler.problemReporter);
        CompilationUnit file = new CompilationUnit(source.toCharArray(), "Patch.java", null);
        CompilationResult result = new CompilationResult(file, 0, 1, Integer.MAX_VALUE);
        CompilationUnitDeclaration unit = new Unmasking(compiler.problemReporter).parse(file, result);
        environment.unitBeingCompleted = unit;
        eachType(unit.types, this::findDeclaration);
        checkShape();

        bindTypes(unit, environment);
        stub.spelling.aliases.forEach((name, alias) -> unit.scope.fPackage.knownTypes.put(alias.toCharArray(),
                environment.getTypeFromConstantPoolName(name.toCharArray(), 0, -1, false, null)));
        environment.completeTypeBindings();
        eachType(unit.types, BodyCompiler::extendEnum);
        environment.unitBeingCompleted = unit;
        unit.scope.faultInTypes();
        if (declaration.binding == null) {
            return Map.of();
        }
        eachType(unit.types, this::keepOnlyTheBody);
        unit.resolve();
        unit.analyseCode();
        unit.generateCode();
        Map<String, ClassNode> compiled = new HashMap<>();
        for (ClassFile generated : result.getClassFiles()) {
            ClassNode node = Classes.parse(generated.getBytes(), ClassReader.SKIP_FRAMES);
            compiled.put(node.name, node);
        }
        return compiled;
    }

    /** ecj drops a class that is named as one around it, such as a$a or Foo$1$1. Each is padded until it is bound. */
    private static void bindTypes(CompilationUnitDeclaration unit, LookupEnvironment environment) {
        Map<TypeDeclaration, char[]> names = new LinkedHashMap<>();
        eachType(unit.types[0].memberTypes, type -> {
            names.put(type, type.name);
            // Zeros keep the order in which member types are sorted.
            type.name = Arrays.copyOf(type.name, type.name.length + names.size());
        });
        environment.buildTypeBindings(unit, null);
        names.forEach((type, name) -> {
            char[][] compound = type.enclosingType.binding.compoundName.clone();
            compound[compound.length - 1] = CharOperation.concat(compound[compound.length - 1], name, '$');
            type.name = type.binding.sourceName = name;
            type.binding.compoundName = compound;
            type.binding.fPackage.knownTypes.put(compound[compound.length - 1], type.binding);
        });
    }

    /** The class of an enum constant's body extends its enum, which no source may say. */
    private static void extendEnum(TypeDeclaration type) {
        if (type.superclass != null && type.superclass.resolvedType instanceof ReferenceBinding parent
                && parent.isEnum()) {
            type.binding.setSuperClass(parent);
            type.binding.tagBits &= ~TagBits.HierarchyHasProblems;
        }
    }

    /** Syntax up to Java 17 needs nothing of the runtime, so that even an old class may have it. */
    private CompilerOptions options() {
        int newest = Integer.parseInt(CompilerOptions.getLatestVersion());
        String release = String.valueOf(Math.min(newest, Math.max(17, draft.version() - 44)));
        return new CompilerOptions(Map.of(
                CompilerOptions.OPTION_Source, release,
                CompilerOptions.OPTION_Compliance, release,
                CompilerOptions.OPTION_TargetPlatform, release,
                CompilerOptions.OPTION_LocalVariableAttribute, CompilerOptions.GENERATE,
                CompilerOptions.OPTION_PreserveUnusedLocal, CompilerOptions.PRESERVE,
                CompilerOptions.OPTION_UseStringConcatFactory,
                draft.version() >= Opcodes.V9 ? CompilerOptions.ENABLED : CompilerOptions.DISABLED));
    }

    private static void eachType(TypeDeclaration[] types, Consumer<TypeDeclaration> action) {
        for (TypeDeclaration type : types == null ? new TypeDeclaration[0] : types) {
            action.accept(type);
            eachType(type.memberTypes, action);
        }
    }

    private void findDeclaration(TypeDeclaration type) {
        if (type.methods != null) {
            Arrays.stream(type.methods).filter(one -> one.bodyStart == bodyStart).forEach(one -> declaration = one);
        }
    }

    private void checkShape() {
        if (declaration == null) {
            throw new Refusal(0, "The body is not a list of Java statements");
        }
        if (declaration.declarationSourceEnd < bodyEnd) {
            throw new Refusal(lineAt(declaration.bodyEnd + 1), "This brace closes the method before the body ends");
        }
        declaration.traverse(new ASTVisitor() {
            @Override
            public boolean visit(TypeDeclaration local, BlockScope scope) {
                throw new Refusal(lineAt(local.sourceStart), "An anonymous or local class needs a class file of its "
                        + "own, and a patch adds none", insteadOfAClass());
            }
        }, (ClassScope) null);
    }

    private String insteadOfAClass() {
        return "To keep one that the method has, edit the method's disassembly, or that class by its name, such as "
                + Refusal.dotted(draft.node.name) + "$1. For a new one, "
                + (draft.version() >= Opcodes.V1_7 ? "use a lambda, or " : "") + Refusal.ADD_CLASS;
    }

    /** The other members are bound by now. Their made-up bodies would only give errors. */
    private void keepOnlyTheBody(TypeDeclaration type) {
        if (type.methods != null) {
            AbstractMethodDeclaration[] kept = Arrays.stream(type.methods)
                    .filter(method -> method == declaration || method.isClinit())
                    .toArray(AbstractMethodDeclaration[]::new);
            type.methods = kept.length == 0 ? null : kept;
        }
        for (FieldDeclaration field : type.fields == null ? new FieldDeclaration[0] : type.fields) {
            if (field.getKind() == AbstractVariableDeclaration.ENUM_CONSTANT) {
                field.initialization = null;
            }
        }
    }

    private int lineAt(int position) {
        String before = source.substring(0, Math.max(0, Math.min(position, bodyEnd - 1)));
        String counted = position >= bodyEnd - 1 ? before.stripTrailing() : before;
        return 1 + (int) counted.chars().filter(c -> c == '\n').count();
    }

    private String advice() {
        List<List<String>> ambiguous = new ArrayList<>(stub.ambiguous);
        ambiguous.addAll(surroundings.ambiguous);
        for (List<String> key : ambiguous) {
            if (words.contains(key.get(1))) {
                return Transplant.renameFirst(key, List.of());
            }
        }
        Set<String> lacking = draft.classes.missing(draft.classes.lineage(draft.node.name));
        lacking.addAll(surroundings.missing);
        return lacking.isEmpty() ? "" : "The cause may be the lack of "
                + Refusal.dotted(lacking.stream().limit(5).toList()) + ". " + Refusal.ADD_LIBRARY;
    }

    /** Stops at the first error in the user's text, and hides those in the stub. */
    private final class Reporter extends ProblemReporter {
        Reporter(ProblemReporter plain) {
            super(plain.policy, plain.options, plain.problemFactory);
        }

        @Override
        public void handle(int id, String[] arguments, int elaboration, String[] shown, int severity, int start,
                int end, ReferenceContext context, CompilationResult result) {
            if ((severity & ProblemSeverities.Error) == 0 || WAIVED.contains(id) || policy.ignoreAllErrors()) {
                return;
            }
            boolean inText = start >= bodyStart && start <= bodyEnd || start >= importsStart && start < importsEnd;
            boolean unparsed = declaration == null && (id & IProblem.Syntax) != 0;
            boolean ofMethod = context == declaration && declaration != null && declaration.scope != null
                    && (id == IProblem.ShouldReturnValue || id == IProblem.ShouldReturnValueHintMissingDefault
                    || id == IProblem.UndefinedConstructorInImplicitConstructorCall
                    || id == IProblem.NotVisibleConstructorInImplicitConstructorCall
                    || id == IProblem.UninitializedBlankFinalField);
            if (inText || unparsed || ofMethod) {
                String reason = problemFactory.getLocalizedMessage(id, elaboration, shown);
                throw new Refusal(lineAt(inText ? start : bodyEnd), reason, unparsed ? "" : advice());
            }
        }
    }

    /** Swaps the stub's placeholders for the names that they stand for. */
    private final class Unmasking extends Parser {
        Unmasking(ProblemReporter reporter) {
            super(reporter, true);
        }

        @Override
        protected void pushIdentifier(char[] identifier, long position) {
            super.pushIdentifier(identifier, position);
            String name = stub.spelling.names.get(new String(identifier));
            if (name != null) {
                identifierStack[identifierPtr] = name.toCharArray();
            }
        }
    }
}

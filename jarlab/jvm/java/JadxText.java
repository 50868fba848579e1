package jarlab;

import jadx.api.ICodeInfo;
import jadx.api.metadata.annotations.NodeDeclareRef;
import jadx.core.codegen.TypeGen;
import jadx.core.dex.info.ClassInfo;
import jadx.core.dex.info.FieldInfo;
import jadx.core.dex.info.MethodInfo;
import jadx.core.dex.nodes.ClassNode;
import jadx.core.dex.nodes.FieldNode;
import jadx.core.dex.nodes.MethodNode;
import java.util.regex.Pattern;

/** Reads what jadx printed into an {@link Output}. jadx says where a name starts, but not where it ends. */
record JadxText(ICodeInfo code, Renames renames, Output output) {
    private static final Pattern GAVE_UP = Pattern.compile(
            "^ *(throw new UnsupportedOperationException\\(\"Method not decompiled: "
                    + "|/\\*  JADX ERROR: Method generation error)",
            Pattern.MULTILINE);

    void read() {
        output.text = code.getCodeStr();
        code.getCodeMetadata().getAsMap().forEach((start, annotation) -> {
            boolean declares = annotation instanceof NodeDeclareRef;
            Object node = declares ? ((NodeDeclareRef) annotation).getNode() : annotation;
            if (node instanceof ClassNode type) {
                ClassInfo info = type.getClassInfo();
                output.type(start, endOfClass(start, info), declares, renames.type(stored(info)));
            } else if (node instanceof FieldNode field) {
                field(start, declares, field.getFieldInfo());
            } else if (node instanceof MethodNode method) {
                method(start, declares, method.getMethodInfo());
            }
        });
        GAVE_UP.matcher(output.text).results().forEach(mark -> {
            if (code.getCodeMetadata().getNodeAt(mark.end()) instanceof MethodNode method) {
                Renames.Member current = current(method.getMethodInfo());
                output.gaveUp(current.owner(), current.name(), current.descriptor());
            }
        });
    }

    private void field(int start, boolean declares, FieldInfo field) {
        Renames.Member current = current(field.getDeclClass(), field.getName(), TypeGen.signature(field.getType()));
        int end = endOf(start, field.getAlias());
        output.field(start, end, declares, current.owner(), current.name(), current.descriptor());
    }

    private void method(int start, boolean declares, MethodInfo method) {
        int end = endOf(start, method.getAlias());
        if (method.isConstructor()) {
            int ofKeyword = Math.max(endOf(start, "super"), endOf(start, "this"));
            end = Math.max(ofKeyword, endOfClass(start, method.getDeclClass()));
        }
        Renames.Member current = current(method);
        output.method(start, end, declares, current.owner(), current.name(), current.descriptor());
    }

    private Renames.Member current(MethodInfo method) {
        String descriptor = method.getShortId().substring(method.getName().length());
        return current(method.getDeclClass(), method.getName(), descriptor);
    }

    private Renames.Member current(ClassInfo declaring, String name, String descriptor) {
        String owner = stored(declaring);
        return new Renames.Member(
                renames.type(owner), renames.member(owner, name, descriptor), renames.descriptor(descriptor));
    }

    /** A class is written with any number of its qualifiers. */
    private int endOfClass(int start, ClassInfo info) {
        String name = info.getAliasFullName();
        while (endOf(start, name) == start && name.contains(".")) {
            name = name.substring(name.indexOf('.') + 1);
        }
        return endOf(start, name);
    }

    /** `start` itself, which makes no span, where something else stands there. */
    private int endOf(int start, String name) {
        String text = output.text;
        int end = start + name.length();
        boolean goesOn = end < text.length() && Character.isJavaIdentifierPart(text.charAt(end));
        return text.startsWith(name, start) && !goesOn ? end : start;
    }

    private static String stored(ClassInfo info) {
        return info.getRawName().replace('.', '/');
    }
}

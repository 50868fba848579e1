import java.lang.invoke.*;
import java.lang.reflect.*;
import java.net.*;
import java.nio.file.Path;
import java.util.*;
import java.util.zip.*;
import org.objectweb.asm.*;
import org.objectweb.asm.tree.*;

/** Has the JVM verify each class of the first jar and resolve what its code refers to. The rest are libraries. */
public class Verify {
    static ClassLoader loader;

    public static void main(String[] jars) throws Exception {
        URL[] urls = new URL[jars.length];
        for (int at = 0; at < jars.length; at++) urls[at] = Path.of(jars[at]).toUri().toURL();
        loader = new URLClassLoader(urls, ClassLoader.getPlatformClassLoader());
        int verified = 0;
        try (ZipFile jar = new ZipFile(jars[0])) {
            for (ZipEntry entry : Collections.list(jar.entries())) {
                if (!entry.getName().endsWith(".class") || entry.getName().startsWith("META-INF/")) continue;
                ClassNode node = new ClassNode();
                new ClassReader(jar.getInputStream(entry)).accept(node, 0);
                try {
                    check(load(entry.getName().replaceAll("\\.class$", "")), node);
                    verified++;
                } catch (Exception | LinkageError error) {
                    System.out.println(node.name + ": " + error);
                }
            }
        }
        System.out.println("verified " + verified);
    }

    static void check(Class<?> type, ClassNode node) throws Exception {
        // Asking for the methods links the class, and linking verifies it.
        for (Method method : type.getDeclaredMethods()) method.getGenericReturnType();
        type.getGenericSuperclass();
        type.getEnclosingMethod();
        type.getDeclaringClass();
        for (Method method : type.getMethods()) {
            if (Modifier.isAbstract(method.getModifiers()) && !Modifier.isAbstract(type.getModifiers()))
                throw new AbstractMethodError(method.toString());
        }
        MethodHandles.Lookup lookup = MethodHandles.privateLookupIn(type, MethodHandles.lookup());
        for (MethodNode method : node.methods) {
            for (AbstractInsnNode instruction : method.instructions) resolve(lookup, instruction);
        }
    }

    static void resolve(MethodHandles.Lookup lookup, AbstractInsnNode instruction) throws Exception {
        if (instruction instanceof FieldInsnNode field) {
            Class<?> type = typeOf("()" + field.desc).returnType();
            if (field.getOpcode() <= Opcodes.PUTSTATIC) lookup.findStaticGetter(load(field.owner), field.name, type);
            else lookup.findGetter(load(field.owner), field.name, type);
        } else if (instruction instanceof MethodInsnNode call && !call.owner.matches("(java/|sun/|\\[).*")) {
            if (call.name.equals("<init>")) load(call.owner).getDeclaredConstructor(typeOf(call.desc).parameterArray());
            else if (call.getOpcode() == Opcodes.INVOKESTATIC) lookup.findStatic(load(call.owner), call.name, typeOf(call.desc));
            else lookup.findVirtual(load(call.owner), call.name, typeOf(call.desc));
        } else if (instruction instanceof InvokeDynamicInsnNode site && site.bsm.getOwner().endsWith("LambdaMetafactory")) {
            typeOf(site.desc).returnType().getMethod(site.name, typeOf(site.bsmArgs[0].toString()).parameterArray());
        }
    }

    static MethodType typeOf(String descriptor) {
        return MethodType.fromMethodDescriptorString(descriptor, loader);
    }

    static Class<?> load(String name) throws ClassNotFoundException {
        return Class.forName(name.replace('/', '.'), false, loader);
    }
}

import java.io.*;
import java.nio.file.*;
import java.util.*;
import java.util.zip.*;
import org.objectweb.asm.*;
import org.objectweb.asm.commons.*;

/** The peer: applies a Simple mapping to a jar with ASM's ClassRemapper. Arguments: jar, mapping, output. */
public class AsmRemap extends Remapper {
    final Map<String, String> names = new HashMap<>(), resolved = new HashMap<>();
    final Map<String, List<String>> parents = new HashMap<>();

    AsmRemap() { super(Opcodes.ASM9); }

    @Override public String map(String name) { return names.getOrDefault(name, name); }
    @Override public String mapMethodName(String o, String n, String d) { return member(o, n, d); }
    @Override public String mapFieldName(String o, String n, String d) { return member(o, n, " " + d); }

    String member(String owner, String name, String descriptor) {
        String key = owner + "." + name + descriptor, found = names.get(key);
        if (found != null || (found = resolved.get(key)) != null) return found;
        found = name;
        for (String parent : parents.getOrDefault(owner, List.of())) {
            if (found.equals(name)) found = member(parent, name, descriptor);
        }
        resolved.put(key, found);
        return found;
    }

    public static void main(String[] args) throws IOException {
        AsmRemap remapper = new AsmRemap();
        for (String line : Files.readAllLines(Path.of(args[1]))) {
            int cut = line.lastIndexOf(' ');
            remapper.names.put(line.substring(0, cut), line.substring(cut + 1));
        }
        Map<String, Object> entries = new LinkedHashMap<>();
        try (ZipFile jar = new ZipFile(args[0])) {
            for (ZipEntry entry : Collections.list(jar.entries())) {
                byte[] data = jar.getInputStream(entry).readAllBytes();
                entries.put(entry.getName(), data);
                if (!entry.getName().endsWith(".class")) continue;
                ClassReader reader = new ClassReader(data);
                List<String> parents = new ArrayList<>(List.of(reader.getInterfaces()));
                if (reader.getSuperName() != null) parents.add(0, reader.getSuperName());
                remapper.parents.put(reader.getClassName(), parents);
                entries.put(entry.getName(), reader);
            }
        }
        try (ZipOutputStream out = new ZipOutputStream(new BufferedOutputStream(new FileOutputStream(args[2])))) {
            for (Map.Entry<String, Object> entry : entries.entrySet()) {
                if (entry.getValue() instanceof ClassReader reader) {
                    ClassWriter writer = new ClassWriter(0);
                    reader.accept(new ClassRemapper(writer, remapper), 0);
                    out.putNextEntry(new ZipEntry(entry.getKey().replace(reader.getClassName(), remapper.map(reader.getClassName()))));
                    out.write(writer.toByteArray());
                } else {
                    out.putNextEntry(new ZipEntry(entry.getKey()));
                    out.write((byte[]) entry.getValue());
                }
            }
        }
    }
}

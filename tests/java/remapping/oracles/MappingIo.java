import java.nio.file.*;
import net.fabricmc.mappingio.*;
import net.fabricmc.mappingio.format.*;
import net.fabricmc.mappingio.tree.*;

/** Takes groups of four arguments: a file, its format, a file to write, and that one's format. */
public class MappingIo {
    public static void main(String[] args) throws Exception {
        for (int at = 0; at < args.length; at += 4) {
            MemoryMappingTree tree = new MemoryMappingTree();
            MappingReader.read(Path.of(args[at]), MappingFormat.valueOf(args[at + 1]), tree);
            try (MappingWriter writer = MappingWriter.create(Path.of(args[at + 2]), MappingFormat.valueOf(args[at + 3]))) {
                tree.accept(writer);
            }
        }
    }
}

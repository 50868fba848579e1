import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.zip.CRC32;

/** Prints each class of a Java home's image with its checksum, as that JDK's own jrt-fs.jar reads it. */
public class ListImage {
    public static void main(String[] arguments) throws Exception {
        StringBuilder lines = new StringBuilder();
        FileSystem image = FileSystems.newFileSystem(URI.create("jrt:/"), Map.of("java.home", arguments[0]));
        for (Path path : Files.walk(image.getPath("/modules")).toList()) {
            if (path.toString().endsWith(".class")) {
                CRC32 checksum = new CRC32();
                checksum.update(Files.readAllBytes(path));
                lines.append(path).append(' ').append(checksum.getValue()).append('\n');
            }
        }
        System.out.print(lines);
    }
}

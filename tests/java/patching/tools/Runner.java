import java.io.*;
import java.lang.reflect.*;
import java.net.*;
import java.nio.charset.StandardCharsets;
import java.util.*;

/** Answers each line, whose words are separated by tabs, in a class loader of its own. The JVM verifies all. */
public class Runner {
    public static void main(String[] arguments) throws Exception {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        PrintStream output = new PrintStream(System.out, true, StandardCharsets.UTF_8);
        for (String line; (line = input.readLine()) != null; ) {
            Object answer;
            try {
                answer = answer(line.split("\t"));
            } catch (Throwable error) {
                answer = "threw " + (error instanceof InvocationTargetException ? error.getCause() : error);
            }
            output.println(String.valueOf(answer).replaceAll("\\R", " "));
        }
    }

    static Object answer(String[] words) throws Exception {
        if (words[0].equals("define")) {
            byte[] bytes = HexFormat.of().parseHex(words[1]);
            return new ClassLoader() {
                String define() { return defineClass(null, bytes, 0, bytes.length).getName(); }
            }.define();
        }
        List<URL> urls = new ArrayList<>();
        for (String jar : words[1].split(File.pathSeparator)) urls.add(new File(jar).toURI().toURL());
        try (URLClassLoader loader = new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            if (words[0].equals("link")) {
                // Asking for the methods links the class, and linking verifies it.
                for (int at = 2; at < words.length; at++) Class.forName(words[at], false, loader).getDeclaredMethods();
                return "linked " + (words.length - 2);
            }
            Method method = loader.loadClass(words[2]).getDeclaredMethod(words[3]);
            method.setAccessible(true);
            return method.invoke(null);
        }
    }
}

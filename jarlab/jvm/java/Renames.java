package jarlab;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * From the names that an app's DEX files hold to the current ones. Class names are internal ones.
 *
 * <p>They arrive as UTF-16, five fields a row and a NUL after each: owner, name, descriptor, a parameter's
 * position, and the new name. A field that does not apply is empty. Every reference has a row of its own.
 */
final class Renames {
    record Member(String owner, String name, String descriptor) {}

    record Parameter(Member method, int position, String name) {}

    private static final Pattern CLASS = Pattern.compile("L([^;]+);");
    private static Renames latest;

    final Map<String, String> classes = new HashMap<>();
    final Map<Member, String> members = new HashMap<>();
    final List<Parameter> parameters = new ArrayList<>();
    private final Map<String, String> storedClasses = new HashMap<>();
    private final Object digest;

    private Renames(Object digest, byte[] rows) {
        this.digest = digest;
        String[] fields = ByteBuffer.wrap(rows).asCharBuffer().toString().split("\0");
        for (int at = 0; at + 4 < fields.length; at += 5) {
            Member member = new Member(fields[at], fields[at + 1], fields[at + 2]);
            String name = fields[at + 4];
            if (member.descriptor.isEmpty()) {
                classes.put(member.owner, name);
                storedClasses.put(name, member.owner);
            } else if (fields[at + 3].isEmpty()) {
                members.put(member, name);
            } else {
                parameters.add(new Parameter(member, Integer.parseInt(fields[at + 3]), name));
            }
        }
    }

    /** The same object for as long as the request's "renames", a digest, stays the same. */
    static Renames of(Map<String, Object> request, Function<String, byte[]> parts) {
        if (latest == null || !latest.digest.equals(request.get("renames"))) {
            latest = new Renames(request.get("renames"), parts.apply(";renames"));
        }
        return latest;
    }

    String type(String stored) {
        return classes.getOrDefault(stored, stored);
    }

    String storedType(String current) {
        return storedClasses.getOrDefault(current, current);
    }

    String descriptor(String stored) {
        return CLASS.matcher(stored).replaceAll(match -> Matcher.quoteReplacement("L" + type(match.group(1)) + ";"));
    }

    String member(String owner, String name, String descriptor) {
        return members.getOrDefault(new Member(owner, name, descriptor), name);
    }
}

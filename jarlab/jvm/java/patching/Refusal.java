package jarlab;

import java.util.Collection;
import java.util.Map;
import java.util.stream.Collectors;

/** Why a patch is not accepted. The line counts within the user's body; 0 is none. */
final class Refusal extends RuntimeException {
    static final String ADD_LIBRARY = "Open the archive with its libraries in libs.";
    static final String ADD_CLASS = "compile a class yourself and open it in a list with the archive: "
            + "the body can then use it, and the exported jar holds it.";

    final int line;
    final String suggestion;

    Refusal(int line, String reason) {
        this(line, reason, "");
    }

    Refusal(int line, String reason, String suggestion) {
        super(reason, null, false, false);
        this.line = line;
        this.suggestion = suggestion;
    }

    Map<String, Object> toMap() {
        return Map.of("refusal", getMessage(), "line", line, "suggestion", suggestion);
    }

    static String dotted(String internalName) {
        return internalName.replace('/', '.');
    }

    static String dotted(Collection<String> internalNames) {
        return internalNames.stream().map(Refusal::dotted).collect(Collectors.joining(", "));
    }

    static String id(String owner, String name, String descriptor) {
        return dotted(owner) + "." + name + (descriptor.startsWith("(") ? "" : ":") + descriptor;
    }
}

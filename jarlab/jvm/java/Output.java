package jarlab;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** What decompiling one nest gave. Classes come in by internal name and leave as jarlab's symbol ids. */
final class Output {
    private record Span(int start, int end, String owner, String member, boolean declaration) {}

    String text = "";
    /** Whether the engine gave up anywhere. */
    boolean flawed;
    /** The internal names of the classes that the engine asked for, found or not. */
    final Set<String> used = new TreeSet<>();

    private final List<Span> spans = new ArrayList<>();
    private final Set<String> declared = new TreeSet<>();
    private final Set<String> failed = new TreeSet<>();

    void type(int start, int end, boolean declaration, String name) {
        add(new Span(start, end, name, "", declaration));
    }

    void method(int start, int end, boolean declaration, String owner, String name, String descriptor) {
        add(new Span(start, end, owner, "." + name + descriptor, declaration));
    }

    void field(int start, int end, boolean declaration, String owner, String name, String descriptor) {
        add(new Span(start, end, owner, "." + name + ":" + descriptor, declaration));
    }

    void gaveUp(String owner, String name, String descriptor) {
        flawed = true;
        failed.add(dotted(owner) + "." + name + descriptor);
    }

    Map<String, Object> toEvent(boolean withSpans, boolean withUsed) {
        Map<String, Object> event = new HashMap<>();
        event.put("text", text);
        event.put("declared", declared);
        event.put("failed", failed);
        event.put("used", withUsed ? used : List.of());
        // Python mends a failed method by its position, whatever the caller asked for.
        putSpans(event, withSpans || flawed ? spans : new ArrayList<>());
        return event;
    }

    private void add(Span span) {
        spans.add(span);
        if (span.declaration) {
            declared.add(dotted(span.owner));
        }
    }

    /** Four numbers a span: start, end, index into "symbols", whether it declares. */
    private void putSpans(Map<String, Object> event, List<Span> wanted) {
        wanted.removeIf(span -> span.start >= span.end || span.end > text.length());
        wanted.sort(Comparator.comparingInt(Span::start));
        Map<String, Integer> symbols = new LinkedHashMap<>();
        int[] numbers = new int[4 * wanted.size()];
        int next = 0;
        int unit = 0;
        int codePoint = 0;
        for (Span span : wanted) {
            // Python counts code points where Java counts UTF-16 units.
            codePoint += text.codePointCount(unit, span.start);
            unit = span.start;
            numbers[next++] = codePoint;
            numbers[next++] = codePoint + text.codePointCount(span.start, span.end);
            numbers[next++] = symbols.computeIfAbsent(dotted(span.owner) + span.member, id -> symbols.size());
            numbers[next++] = span.declaration ? 1 : 0;
        }
        event.put("spans", numbers);
        event.put("symbols", symbols.keySet());
    }

    private static String dotted(String internalName) {
        return internalName.replace('/', '.');
    }
}

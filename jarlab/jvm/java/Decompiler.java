package jarlab;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Decompiles nests side by side. A nest is a list of internal names, its outermost class first.
 *
 * <p>The request holds "nests", "threads", "scope" (equal for requests whose classes are the same), and the
 * flags "spans", "used" and "literal". Each nest gives the event {"started": index}, and later {"finished":
 * index} with either "error" or the fields of {@link Output}.
 */
abstract class Decompiler {
    private static final Recent<byte[]> BYTES = new Recent<>();

    private final Map<String, Object> request;
    private final Function<String, byte[]> classes;

    Decompiler(Map<String, Object> request, Function<String, byte[]> classes) {
        this.request = request;
        this.classes = classes;
    }

    abstract void decompile(List<String> nest, Output output) throws Exception;

    final boolean flag(String name) {
        return Boolean.TRUE.equals(request.get(name));
    }

    final String scoped(String name) {
        return request.get("scope") + ";" + name;
    }

    final byte[] bytesOf(String name, Output output) {
        output.used.add(name);
        return BYTES.get(scoped(name), () -> classes.apply(name));
    }

    @SuppressWarnings("unchecked")
    final Object run(Consumer<Object> emit) throws InterruptedException {
        List<List<String>> nests = (List<List<String>>) request.get("nests");
        AtomicInteger next = new AtomicInteger();
        Runnable work = () -> {
            for (int index = next.getAndIncrement(); index < nests.size(); index = next.getAndIncrement()) {
                emit.accept(Map.of("started", index));
                emit.accept(attempt(index, nests.get(index)));
            }
        };
        List<Thread> threads = new ArrayList<>();
        while (threads.size() < ((Number) request.get("threads")).intValue()) {
            Thread thread = new Thread(work, "jarlab-decompiler");
            threads.add(thread);
            thread.start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
        return null;
    }

    private Map<String, Object> attempt(int index, List<String> nest) {
        try {
            Output output = new Output();
            decompile(nest, output);
            Map<String, Object> event = output.toEvent(flag("spans"), flag("used"));
            event.put("finished", index);
            return event;
        } catch (Throwable error) {
            // Errors too: crafted bytecode overflows stacks and fills heaps, and costs only its own nest.
            return Map.of("finished", index, "error", error.toString());
        }
    }
}

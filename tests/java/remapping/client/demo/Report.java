package demo;

import com.google.common.base.*;
import com.google.common.collect.*;
import com.google.common.eventbus.*;
import com.google.common.graph.*;
import com.google.common.hash.Hashing;
import com.google.common.io.BaseEncoding;
import com.google.common.math.*;
import com.google.common.reflect.TypeToken;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.*;
import org.apache.commons.lang3.builder.*;
import org.apache.commons.lang3.function.*;
import org.apache.commons.lang3.math.Fraction;
import org.apache.commons.lang3.time.DurationFormatUtils;
import org.apache.commons.lang3.tuple.Pair;

/** Calls guava and commons-lang3, extends their classes, and passes them lambdas. */
public class Report {
    static class Countdown extends AbstractIterator<Integer> {
        int left = 3;

        @Override protected Integer computeNext() { return left > 0 ? Integer.valueOf(left--) : endOfData(); }
    }

    @Subscribe void hear(String event) { show("heard " + event); }

    static void show(Object value) { System.out.println(value); }

    public static void main(String[] args) throws Exception {
        List<String> words = Splitter.on(CharMatcher.anyOf(", ")).omitEmptyStrings().splitToList("to be, or not to be");
        show(Joiner.on('|').join(Lists.transform(words, StringUtils::capitalize)));
        show(Multisets.copyHighestCountFirst(TreeMultiset.create(words)));
        show(Multimaps.index(words, String::length));
        show(FluentIterable.from(words).filter(word -> word.contains("o")).toSortedSet(Ordering.natural().reverse()));
        show(ImmutableList.copyOf(new Countdown()));
        show(HashBiMap.create(ImmutableMap.of("a", 1)).inverse() + " " + Tables.transpose(ImmutableTable.of(1, 2, 3)));
        RangeSet<Integer> ranges = TreeRangeSet.create();
        ranges.add(com.google.common.collect.Range.closed(1, 10));
        ranges.remove(com.google.common.collect.Range.open(3, 5));
        show(ranges.asRanges().size() + " " + Sets.powerSet(ImmutableSet.of(1, 2, 3)).size());
        MutableGraph<String> graph = GraphBuilder.directed().build();
        graph.putEdge("a", "b");
        graph.putEdge("b", "c");
        show(Graphs.reachableNodes(graph, "a"));
        show(Hashing.murmur3_128().hashString("jar", StandardCharsets.UTF_8) + " " + BaseEncoding.base32().encode(new byte[] {1, 2}));
        show(BigIntegerMath.factorial(25) + " " + IntMath.sqrt(99, RoundingMode.UP) + " " + Stats.of(1, 2, 6).mean());
        show(CaseFormat.valueOf("LOWER_CAMEL").to(CaseFormat.UPPER_UNDERSCORE, "exportJar"));
        show(new TypeToken<List<String>>() {}.getType());
        EventBus bus = new EventBus();
        bus.register(new Report());
        bus.post("news");
        show(SerializationUtils.clone(Pair.of("left", Fraction.getFraction(2, 6).reduce())));
        FailableFunction<String, Integer, Exception> parse = Integer::parseInt;
        show(Failable.apply(parse.andThen(number -> number * 2), "21"));
        show(new ToStringBuilder(words, ToStringStyle.JSON_STYLE).append("count", words.size()).build());
        show(DurationFormatUtils.formatDurationHMS(3_723_004) + " " + StringUtils.abbreviate("deobfuscation", 8));
    }
}

package tap;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Static fields that tasks change, over several runs in one JVM. */
class StaticStateTest extends PipelineFixture {
  private static final Map<String, String> DOUBLED = new ConcurrentHashMap<>();
  private static final AtomicInteger NEXT_ID = new AtomicInteger();
  private static final List<String> SEEN = new ArrayList<>();
  private static final Names NAMES = new Names();
  private static final Names LEFT = new Names();
  private static String table;

  static final class Names {
    private final Map<String, String> known = new ConcurrentHashMap<>();

    String of(String key) {
      return known.computeIfAbsent(key, unused -> key + "!");
    }

    void add(String key) {
      known.put(key, key);
    }

    int size() {
      return known.size();
    }
  }

  private static List<String> seen() {
    return SEEN;
  }

  private final Pipe<String> out = Pipe.of(String.class);

  private Phase phase(MapFunction<String, String> mapper) {
    file("in/a.txt", "a\n");
    return new Phase()
        .named("p")
        .reads(Pipe.of(String.class).at(path("in")))
        .map(mapper)
        .writes(out.at(path("out.txt")));
  }

  private List<String> written() {
    return rows(Pipe.of(String.class).at(path("out.txt")));
  }

  @Test
  void aCacheThatTasksFillRerunsNothingUntilTheProgramChangesIt() {
    phase(
        (line, context) ->
            context.write(NAMES.of(DOUBLED.computeIfAbsent(line, key -> key + key))));
    Tap tap = tap().produces(out);
    tap.run();
    assertThat(tap.run().ran()).isEmpty();

    file("in/b.txt", "b\n");
    assertThat(tap.run().filesReused("p")).isEqualTo(1);
    assertThat(tap.run().ran()).isEmpty();
    assertThat(written()).containsExactly("aa!", "bb!");

    DOUBLED.put("a", "other");
    assertThat(tap.run().reason("p")).isEqualTo("static field StaticStateTest.DOUBLED changed");
    assertThat(written()).containsExactly("other!", "bb!");
  }

  @Test
  void noWorkIsKeptForAMapperThatNumbersItsRecordsInAStaticField() {
    phase((line, context) -> context.write(NEXT_ID.incrementAndGet() + line));
    Tap tap = tap().threads(1).produces(out);
    tap.run();
    NEXT_ID.set(0);
    file("in/b.txt", "b\n");
    tap.run();
    assertThat(written()).containsExactly("1a", "2b");
  }

  @Test
  void rowsMadeFromAnOutdatedCacheAreReportedAndCountOnlyInThisJvm() throws Exception {
    Pipe<String> side = Pipe.of(String.class).at(file("side.txt", "old\n"));
    phase(
            (line, context) -> {
              if (table == null) {
                table = context.read(side).iterator().next();
              }
              context.write(table);
            })
        .dependsOn(side);
    Tap tap = tap().produces(out);
    tap.run();
    assertThat(dir.resolve(".out.txt.tap/manifest.json")).content().doesNotContain("tap.process");

    file("side.txt", "newer\n");
    assertThat(Printed.by(tap::run).err()).contains("StaticStateTest.table");
    assertThat(dir.resolve(".out.txt.tap/manifest.json")).content().contains("tap.process");
  }

  @Test
  void dataLeftForAnotherPhaseIsSeenBehindAGetterAndInASingleton() {
    assertBothRerun(
        (line, context) -> seen().add(line),
        (line, context) -> context.write("" + seen().size()),
        "SEEN");
    assertBothRerun(
        (line, context) -> LEFT.add(line),
        (line, context) -> context.write("" + LEFT.size()),
        "LEFT");
  }

  private void assertBothRerun(
      MapFunction<String, String> writer, MapFunction<String, String> reader, String field) {
    Pipe<String> in = Pipe.from(String.class, List.of("a"));
    Pipe<String> middle = output(String.class, new Phase().named("writer").reads(in).map(writer));
    Pipe<String> last = output(String.class, new Phase().reads(in, middle).map(reader));
    Tap tap = tap().produces(last.at(path(field)));
    tap.run();
    RunReport second = tap.run();
    assertThat(second.ran()).hasSize(2);
    assertThat(second.reason("writer")).contains("shares with another phase", field);
  }
}

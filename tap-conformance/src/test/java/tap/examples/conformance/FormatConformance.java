package tap.examples.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Timestamp;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.avro.generic.GenericRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tap.Phase;
import tap.Pipe;
import tap.Tap;
import tap.examples.cluster.Tally;
import tap.format.Rejected;

/** Every format is written and read, in splits, by the engine's tasks. */
abstract class FormatConformance extends Conformance {
  public record Sale(int id, String note, BigDecimal price) {}

  private static final List<Sale> SALES =
      IntStream.range(0, 300)
          .mapToObj(
              i -> new Sale(i, i % 7 == 0 ? null : "ü, \"" + i + "\"\n", BigDecimal.valueOf(i, 2)))
          .toList();

  /** Has tasks copy the records into a file, and other tasks copy them out of it. */
  private <T> List<T> throughFile(Class<T> type, List<T> records, String name) {
    Pipe<T> file = Pipe.of(type).at(path(name));
    new Phase().named("write").reads(Pipe.from(type, records)).writes(file);
    scattered(1_000).produces(file).run();
    Pipe<T> copy = Pipe.of(type);
    new Phase().named("read").reads(Pipe.of(type).at(path(name))).writes(copy);
    return rows(scattered(1_000), copy);
  }

  @ParameterizedTest
  @ValueSource(strings = {"avro", "csv", "tsv", "json", "jsonl", "jsonl.gz", "edn", "parquet"})
  void recordsComeBackAsWritten(String extension) {
    assertThat(throughFile(Sale.class, SALES, "sales." + extension))
        .usingRecursiveComparison()
        .withComparatorForType(BigDecimal::compareTo, BigDecimal.class)
        .isEqualTo(SALES);
  }

  @Test
  void linesComeBackAsWritten() {
    List<String> lines = IntStream.range(0, 500).mapToObj(i -> "líne " + i).toList();

    assertThat(throughFile(String.class, lines, "lines.txt")).isEqualTo(lines);
  }

  @Test
  void messagesComeBackAsWritten() {
    List<Timestamp> times =
        IntStream.range(0, 300)
            .mapToObj(i -> Timestamp.newBuilder().setSeconds(i).setNanos(7).build())
            .toList();

    assertThat(throughFile(Timestamp.class, times, "times.pb")).isEqualTo(times);
  }

  @Test
  void aGeneratedClassIsWrittenAndItsFileIsShuffledAsGenericRecords() {
    List<Tally> tallies = List.of(new Tally("b", 2L), new Tally("a", 1L));
    assertThat(throughFile(Tally.class, tallies, "tallies.avro")).isEqualTo(tallies);

    Pipe<GenericRecord> sorted = Pipe.of(GenericRecord.class);
    new Phase()
        .reads(Pipe.of(GenericRecord.class).at(path("tallies.avro")))
        .groupBy("word")
        .writes(sorted);
    assertThat(rows(sorted))
        .extracting(row -> row.get("word") + "=" + row.get("count"))
        .containsExactly("a=1", "b=2");
  }

  @Test
  void badRecordsGoToTheirPipe() {
    Pipe<Rejected> rejects = Pipe.of(Rejected.class).at(path("rejects.jsonl"));
    Pipe<Sale> sales =
        Pipe.of(Sale.class).at(file("in.csv", "id,note,price\n1,a,2\nx,b,3\n")).rejects(rejects, 1);
    Pipe<Sale> good = Pipe.of(Sale.class).at(path("good"));
    new Phase().reads(sales).writes(good);
    Tap tap = tap().produces(good, rejects);
    tap.run();

    assertThat(rows(tap, good)).containsExactly(new Sale(1, "a", new BigDecimal("2")));
    assertThat(rows(tap, rejects)).extracting(Rejected::text).containsExactly("x,b,3");
  }
}

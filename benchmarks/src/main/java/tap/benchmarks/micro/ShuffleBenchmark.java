package tap.benchmarks.micro;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import tap.internal.codec.ByteSink;
import tap.internal.codec.ByteSource;
import tap.internal.codec.GroupedCodec;
import tap.internal.codec.KeyWriter;
import tap.internal.exec.shuffle.KeyTable;
import tap.internal.exec.shuffle.MemoryBudget;
import tap.internal.exec.shuffle.RecordCursor;
import tap.internal.exec.shuffle.Sorter;
import tap.type.Key;
import tap.type.RecordType;

/** The time that each hot part of the shuffle takes for one record. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(ShuffleBenchmark.RECORDS)
@Fork(1)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
public class ShuffleBenchmark {
  static final int RECORDS = 1 << 19;

  record Visit(String user, long ts) {}

  private final RecordType<Visit> type = RecordType.of(Visit.class);
  private final KeyWriter<Visit> group = KeyWriter.of(Key.<Visit>fields("user").bind(type));
  private final KeyWriter<Visit> order = KeyWriter.of(Key.<Visit>fields("ts").bind(type));
  private final GroupedCodec<Visit> codec =
      GroupedCodec.of(type, Key.<Visit>fields("user").bind(type));
  private final MemoryBudget budget = new MemoryBudget(0, 1);
  private final Visit[] visits = new Visit[RECORDS];
  private final ByteSink encoded = new ByteSink(1 << 20);
  // For each record, where its group key, its sort key and its value start.
  private final int[] starts = new int[3 * RECORDS + 1];

  /** Makes visits by 30,000 users, as in one partition of the sessions example. */
  public ShuffleBenchmark() {
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < RECORDS; i++) {
      visits[i] = new Visit("u" + random.nextInt(30_000) * 32, random.nextInt(86_400));
    }
    encode();
    encoded.ensure(16);
  }

  /** Writes both keys and the value. */
  @Benchmark
  public final int encode() {
    encoded.clear();
    for (int i = 0; i < RECORDS; i++) {
      group.write(visits[i], encoded);
      starts[3 * i + 1] = encoded.size();
      order.write(visits[i], encoded);
      starts[3 * i + 2] = encoded.size();
      codec.write(visits[i], encoded);
      starts[3 * i + 3] = encoded.size();
    }
    return encoded.size();
  }

  /** Reads the group's fields and the record. */
  @Benchmark
  public long decode() {
    ByteSource source = new ByteSource();
    long sum = 0;
    for (int at = 0; at < 3 * RECORDS; at += 3) {
      source.reset(encoded.array(), starts[at], starts[at + 1]);
      Object[] fields = codec.readGroup(source);
      source.reset(encoded.array(), starts[at + 2], starts[at + 3]);
      sum += codec.read(fields, source).ts();
    }
    return sum;
  }

  /** Sorts in memory, and goes over the result. */
  @Benchmark
  public long sort() throws IOException {
    try (Sorter sorter = new Sorter(budget.grant(8), Path.of("target/spills"))) {
      for (int at = 0; at < 3 * RECORDS; at += 3) {
        sorter.add(encoded.array(), starts[at], length(at), length(at + 1), length(at + 2));
      }
      long sum = 0;
      for (RecordCursor records = sorter.sorted(); records.next(); ) {
        sum += records.valueLength;
      }
      return sum;
    }
  }

  /** Finds or adds each group key in a combining table. */
  @Benchmark
  public int table() {
    MemoryBudget.Grant memory = budget.grant(8);
    KeyTable table = new KeyTable(memory, new ArrayDeque<>());
    int[] keyStarts = new int[KeyTable.BATCH];
    int[] lengths = new int[KeyTable.BATCH];
    for (int first = 0; first < RECORDS; first += KeyTable.BATCH) {
      for (int i = 0; i < KeyTable.BATCH; i++) {
        keyStarts[i] = starts[3 * (first + i)];
        lengths[i] = length(3 * (first + i));
      }
      table.prepare(encoded.array(), keyStarts, lengths, KeyTable.BATCH);
      for (int i = 0; i < KeyTable.BATCH; i++) {
        if (table.find(i) == KeyTable.NONE) {
          table.insert(i);
        }
      }
    }
    memory.release();
    return table.size();
  }

  private int length(int at) {
    return starts[at + 1] - starts[at];
  }
}

package tap.benchmarks.micro;

import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;
import tap.internal.codec.ByteSink;
import tap.internal.codec.ByteSource;
import tap.internal.codec.GroupedCodec;
import tap.internal.codec.KeyWriter;
import tap.type.BoundKey;
import tap.type.Key;
import tap.type.RecordType;

/** The time for one record to enter and to leave the shuffle's bytes. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(CodecBenchmark.RECORDS)
public class CodecBenchmark {
  static final int RECORDS = 1 << 16;

  private record Count(String word, long count) {}

  private final RecordType<Count> type = RecordType.of(Count.class);
  private final BoundKey<Count, ?> key = Key.<Count>fields("word").bind(type);
  private final KeyWriter<Count> keys = KeyWriter.of(key);
  private final GroupedCodec<Count> values = GroupedCodec.of(type, key);
  private final Count[] records = new Count[RECORDS];
  private final ByteSink out = new ByteSink(1 << 20);
  private final ByteSource in = new ByteSource();
  private final byte[] encoded;

  /** Words of 2 to 9 letters. */
  public CodecBenchmark() {
    Random random = new Random(1);
    for (int i = 0; i < RECORDS; i++) {
      int[] letters = random.ints(2 + random.nextInt(8), 'a', 'z' + 1).toArray();
      records[i] = new Count(new String(letters, 0, letters.length), 1);
    }
    encode();
    encoded = out.toByteArray();
  }

  /** Writes each record's key and value. */
  @Benchmark
  public final int encode() {
    out.clear();
    for (Count record : records) {
      keys.write(record, out);
      values.write(record, out);
    }
    return out.size();
  }

  /** Reads each record as a group of its own. */
  @Benchmark
  public void decode(Blackhole sink) {
    in.reset(encoded, 0, encoded.length);
    while (in.hasMore()) {
      sink.consume(values.read(values.readGroup(in), in));
    }
  }
}

package tap.type;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import tap.internal.codec.ByteSink;
import tap.internal.codec.ByteSource;
import tap.internal.codec.Codec;

/** A type resolves its fields at first use, which several tasks may reach at once. */
class FirstUseTest {
  private static final int THREADS = 4;

  record Point(int x, int y) {}

  record Size(int x, int y) {}

  @Test
  void fieldsAreEqualByRecordAndPosition() {
    RecordType<Row> first = column("id");
    RecordType<Row> second = column("id");
    assertThat(first.fields()).isEqualTo(second.fields()).hasSameHashCodeAs(second.fields());

    List<Field> point = RecordType.of(Point.class).fields();
    assertThat(point.get(0))
        .isNotEqualTo(point.get(1))
        .isNotEqualTo(RecordType.of(Size.class).fields().get(0));
  }

  @Test
  void threadsThatMeetOnANewTypeAllGetItsCodec() throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(THREADS);
    try {
      for (int round = 0; round < 300; round++) {
        RecordType<Pair<Integer, Row>> type =
            RecordType.pair(RecordType.of(Integer.class), column("c" + round));
        Pair<Integer, Row> value = new Pair<>(round, Row.of(7L));
        CyclicBarrier together = new CyclicBarrier(THREADS);
        List<Future<Pair<Integer, Row>>> copies = new ArrayList<>();
        for (int i = 0; i < THREADS; i++) {
          copies.add(
              threads.submit(
                  () -> {
                    together.await();
                    return roundTrip(type, value);
                  }));
        }
        for (Future<Pair<Integer, Row>> copy : copies) {
          assertThat(copy.get()).isEqualTo(value);
        }
      }
    } finally {
      threads.shutdownNow();
    }
  }

  private static RecordType<Row> column(String name) {
    return RecordType.tuple(List.of(name), List.of(RecordType.of(Long.class)));
  }

  private static <T> T roundTrip(RecordType<T> type, T value) {
    Codec<T> codec = Codec.of(type);
    ByteSink out = new ByteSink(16);
    codec.write(value, out);
    ByteSource in = new ByteSource();
    in.reset(out.array(), 0, out.size());
    return codec.read(in);
  }
}

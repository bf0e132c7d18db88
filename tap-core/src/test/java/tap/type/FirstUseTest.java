package tap.type;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import tap.internal.codec.ByteSink;
import tap.internal.codec.ByteSource;
import tap.internal.codec.Codec;

/** A type resolves its fields at first use, which several tasks may reach at once. */
class FirstUseTest {
  private static final int THREADS = 4;

  private final ExecutorService threads = Executors.newFixedThreadPool(THREADS);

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

  @AfterEach
  void stopThreads() {
    threads.shutdownNow();
  }

  @Test
  void threadsThatMeetOnANewTypeAllGetItsCodec() throws Exception {
    for (int round = 0; round < 300; round++) {
      RecordType<Pair<Integer, Row>> type =
          RecordType.pair(RecordType.of(Integer.class), column("c" + round));
      Pair<Integer, Row> value = new Pair<>(round, Row.of(7L));
      assertThat(atOnce(() -> roundTrip(type, value))).containsOnly(value);
    }
  }

  @Test
  void threadsThatMeetOnANewTypeAllGetTheSameObjects() throws Exception {
    for (int round = 0; round < 100; round++) {
      RecordType<Row> type = column("id");
      for (Callable<Object> part :
          List.<Callable<Object>>of(type::fields, type::nullable, type::schema)) {
        List<Object> found = atOnce(part);
        Object later = part.call();
        assertThat(found).allSatisfy(each -> assertThat(each).isSameAs(later));
      }
    }
  }

  private <T> List<T> atOnce(Callable<T> work) throws Exception {
    CyclicBarrier together = new CyclicBarrier(THREADS);
    Callable<T> meet =
        () -> {
          together.await();
          return work.call();
        };
    List<T> results = new ArrayList<>();
    for (Future<T> result : threads.invokeAll(Collections.nCopies(THREADS, meet))) {
      results.add(result.get());
    }
    return results;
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

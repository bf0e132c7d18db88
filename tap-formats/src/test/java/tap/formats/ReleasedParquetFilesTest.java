package tap.formats;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tap.type.RecordType;

/** The file was written by release 0.1.0, from the records below and with the default options. */
class ReleasedParquetFilesTest {
  enum Size {
    SMALL,
    LARGE
  }

  sealed interface Payment {}

  record Cash(int cents) implements Payment {}

  record Card(String number) implements Payment {}

  record Tree(int value, List<Tree> children) {}

  record Order(
      long id,
      short units,
      char grade,
      Size size,
      BigDecimal price,
      UUID token,
      LocalTime time,
      Instant placed,
      LocalDateTime seen,
      Map<Integer, List<String>> notes,
      Payment payment,
      Tree tree,
      Object extra) {}

  static List<Order> orders() {
    return IntStream.range(0, 30)
        .mapToObj(
            i ->
                new Order(
                    i,
                    (short) -i,
                    (char) (0xFFF0 - i),
                    i % 3 == 0 ? null : Size.values()[i % 2],
                    BigDecimal.valueOf(i * 1001L, i),
                    new UUID(i, -i),
                    LocalTime.ofNanoOfDay(i * 1_000_000_007L),
                    Instant.ofEpochSecond(i, i),
                    LocalDateTime.of(9999, 1, 1 + i, 0, 0),
                    Map.of(i, Collections.nCopies(i % 3, "é" + i)),
                    i % 2 == 0 ? new Cash(i) : new Card("4" + i),
                    new Tree(i, List.of(new Tree(-i, List.of()))),
                    Arrays.asList(null, 1, "a", new Cash(i), List.of(2L)).get(i % 5)))
        .toList();
  }

  @Test
  void aFileOfTheFirstReleaseReadsWhole() throws IOException {
    try (InputStream in = getClass().getResourceAsStream("orders-0.1.0.parquet")) {
      assertThat(InMemory.read(new ParquetFormat(), in.readAllBytes(), RecordType.of(Order.class)))
          .isEqualTo(orders());
    }
  }
}

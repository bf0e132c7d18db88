package tap.format.avro;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.DayOfWeek;
import java.util.List;
import org.junit.jupiter.api.Test;
import tap.format.Format;
import tap.format.FormatException;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.format.Rejected;
import tap.internal.files.FormatChoice;
import tap.type.Pair;
import tap.type.RecordType;
import tap.type.StoredValue;

/** Which classes a file may name in an Object field. */
class TrustedClassesTest {
  private static final Rejected FOREIGN = new Rejected("a", "b", "c", "d");

  record Box(Object content) {}

  record Neighbour(int n) {}

  @Test
  void theRecordsOwnPackageAndTheJdkNeedNoMention() throws IOException {
    Object content = List.of(new Neighbour(1), DayOfWeek.MONDAY, new Pair<>("a", 1L));
    assertThat(readBack(content, new AvroFormat())).isEqualTo(content);
    assertThat((int[]) readBack(new int[] {4}, new AvroFormat())).containsExactly(4);
  }

  @Test
  void anyOtherClassIsRefusedBeforeItIsLookedFor() {
    for (Object content :
        List.of(
            FOREIGN,
            List.of(FOREIGN),
            new Rejected[0],
            new StoredValue("tap.format.Absent", List.of()))) {
      assertThatThrownBy(() -> readBack(content, new AvroFormat()))
          .isInstanceOf(FormatException.class)
          .hasMessageContainingAll("field content", "trustPackage(\"tap.format\")");
    }
  }

  @Test
  void aTrustedPackageAndThePipelinesOwnOutputsAreBuilt() throws IOException {
    assertThat(readBack(FOREIGN, new AvroFormat().trustPackage("tap.format").codec("null")))
        .isEqualTo(FOREIGN);
    assertThat(readBack(FOREIGN, FormatChoice.forOutput("out", null).format())).isEqualTo(FOREIGN);
  }

  private static Object readBack(Object content, Format format) throws IOException {
    byte[] bytes = AvroBytes.write(Box.class, List.of(new Box(content)));
    try (RecordReader<Box> reader =
        format.reader(
            AvroBytes.file(bytes),
            0,
            Long.MAX_VALUE,
            RecordType.of(Box.class),
            ReadContext.STRICT)) {
      assertThat(reader.next()).isTrue();
      return reader.record().content();
    }
  }
}

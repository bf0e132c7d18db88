package tap.formats;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static tap.formats.RandomRecords.parts;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tap.format.Format;
import tap.format.InputFile;
import tap.format.ReadContext;
import tap.formats.RandomRecords.Everything;
import tap.type.Field;
import tap.type.Kind;
import tap.type.RecordType;

/** Whatever a text format writes, in parts that are then joined, it reads back equal in splits. */
class TextRoundTripTest {
  private static final RecordType<Everything> EVERYTHING = RecordType.of(Everything.class);

  static Stream<Format> formats() {
    return Stream.of(
        new CsvFormat(),
        new CsvFormat().raw().withoutHeader().keepEmptyRows(),
        new CsvFormat().delimiter(';').numberMarks(',', '.').nullText("NA").trim(),
        new TsvFormat(),
        new TsvFormat().delimiter(' ').charset(UTF_16),
        new JsonFormat(),
        new JsonLinesFormat(),
        new EdnFormat());
  }

  @ParameterizedTest
  @MethodSource("formats")
  void aRecordWithEveryFieldType(Format format) throws IOException {
    check(format, EVERYTHING, 300);
  }

  @ParameterizedTest
  @MethodSource("formats")
  void eachFieldTypeAsTheOnlyField(Format format) throws IOException {
    for (Field field : EVERYTHING.fields()) {
      check(format, RecordType.tuple(List.of(field.name()), List.of(field.type())), 40);
    }
  }

  @ParameterizedTest
  @MethodSource("formats")
  void eachFieldTypeAsTheRecord(Format format) throws IOException {
    for (Field field : EVERYTHING.fields()) {
      Kind kind = field.type().kind();
      // As a row, a list must have the header's width and a record cannot be null.
      if (format instanceof ValueFormat || !(kind.hasElements() || kind == Kind.RECORD)) {
        check(format, field.type(), 40);
      }
    }
  }

  @ParameterizedTest
  @MethodSource("formats")
  void pairsOfStrings(Format format) throws IOException {
    check(format, RecordType.pair(RecordType.of(String.class), RecordType.of(String.class)), 3000);
  }

  private static <T> void check(Format format, RecordType<T> type, int size) throws IOException {
    Random random = new Random(size);
    List<T> records = new ArrayList<>();
    List<InputFile> parts = new ArrayList<>();
    for (int count : new int[] {0, size / 2, 1, 0, size / 2}) {
      List<T> part =
          new RandomRecords(random, format instanceof DelimitedFormat ? 0 : -10).list(type, count);
      parts.add(InputFile.of("part", InMemory.write(format, type, part)));
      records.addAll(part);
    }
    ByteArrayOutputStream joined = new ByteArrayOutputStream();
    format.join(parts, joined, type);
    InputFile file = InputFile.of("in", joined.toByteArray());
    List<T> read =
        InMemory.read(format.forOwnFiles(), file, type, 1 + joined.size() / 5, ReadContext.STRICT);
    assertThat(read).as("%s", type).hasSameSizeAs(records);
    for (int i = 0; i < read.size(); i++) {
      assertThat(parts(type, read.get(i))).as("%s", type).isEqualTo(parts(type, records.get(i)));
    }
  }
}

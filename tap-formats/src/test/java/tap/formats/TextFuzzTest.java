package tap.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tap.format.Format;
import tap.format.FormatException;
import tap.format.InputFile;
import tap.format.ReadContext;
import tap.type.RecordType;

/**
 * Damaged files give records or a {@link FormatException} that names the file, and nothing else.
 */
class TextFuzzTest {
  private static final int ROUNDS = Integer.getInteger("tap.fuzz.rounds", 1000);
  private static final List<String> SPLINTERS =
      List.of(
          "\"",
          "\\",
          ",",
          "\t",
          ";",
          "\n",
          "\r",
          " ",
          "[",
          "]",
          "{",
          "}",
          "#",
          "#_",
          "##",
          "#inst",
          "#:",
          ":",
          "'",
          "-",
          "+",
          ".",
          "e",
          "9999999999",
          "null",
          "\\u",
          "\uFEFF",
          "\0");

  static Stream<Format> formats() {
    return Stream.of(
        new CsvFormat(),
        new TsvFormat().withoutHeader(),
        new JsonFormat(),
        new JsonLinesFormat(),
        new EdnFormat());
  }

  @ParameterizedTest
  @MethodSource("formats")
  void damageGivesOnlyClearErrors(Format format) throws IOException {
    Random random = new Random(11);
    RecordType<RandomRecords.Everything> type = RecordType.of(RandomRecords.Everything.class);
    int refused = 0;
    for (int round = 0; round < ROUNDS; round++) {
      byte[] bytes = InMemory.write(format, type, new RandomRecords(random).list(type, 2));
      for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
        bytes = damage(bytes, random);
      }
      InputFile file = InputFile.of("in", bytes);
      try {
        RecordType<?> as = round % 2 == 0 ? type : format.typeOf(file);
        InMemory.read(
            format,
            file,
            as,
            200 + random.nextInt(3000),
            round % 3 == 0 ? new InMemory.Recording() : ReadContext.STRICT);
      } catch (FormatException clear) {
        assertThat(clear.getMessage())
            .matches("(?s)in, line \\d+: .{15,1500}")
            .doesNotContain("Exception");
        refused++;
      } catch (RuntimeException crash) {
        throw new AssertionError(new String(bytes, UTF_8), crash);
      }
    }
    assertThat(refused).isBetween(ROUNDS / 10, ROUNDS - 1);
  }

  private static byte[] damage(byte[] bytes, Random random) {
    int at = random.nextInt(bytes.length + 1);
    int resume =
        Math.min(bytes.length, at + (random.nextInt(30) == 0 ? bytes.length : random.nextInt(4)));
    ByteArrayOutputStream damaged = new ByteArrayOutputStream();
    damaged.write(bytes, 0, at);
    if (random.nextInt(5) == 0) {
      damaged.write(random.nextInt(256));
    } else {
      damaged.writeBytes(SPLINTERS.get(random.nextInt(SPLINTERS.size())).getBytes(UTF_8));
    }
    damaged.write(bytes, resume, bytes.length - resume);
    return damaged.toByteArray();
  }
}

package tap.format.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import tap.format.FormatException;
import tap.format.InputFile;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.format.RecordWriter;
import tap.format.WriteContext;
import tap.type.RecordType;

class TextFormatTest {
  private static final RecordType<String> STRING = RecordType.of(String.class);
  private static final TextFormat TEXT = new TextFormat();

  @Test
  void crlfIsOneLineEndAtEverySplitAndReadSize() throws IOException {
    for (int split = 1; split <= 7; split++) {
      for (int chunk = 1; chunk <= 7; chunk++) {
        assertThat(read(TEXT, trickling("a\r\nb\r\nc".getBytes(UTF_8), chunk), split))
            .containsExactly("a", "b", "c");
      }
    }
  }

  @Test
  void crlfIsOneLineEndAtTheEdgeOfTheBuffer() throws IOException {
    for (int length = 4090; length < 4100; length++) {
      String first = "x".repeat(length);
      assertThat(read(TEXT, (first + "\r\nb\r\n").getBytes(UTF_8))).containsExactly(first, "b");
    }
  }

  @Test
  void randomTextGivesTheLinesThatTheJdkFinds() throws IOException {
    Random random = new Random(1);
    List<String> pieces = List.of("a", "é", "😀", "\uFFFD", "\r", "\n", "\r\n", " ", "0123456789");
    for (int round = 0; round < 500; round++) {
      StringBuilder text = new StringBuilder();
      for (int i = random.nextInt(round % 50 == 0 ? 60_000 : 20); i > 0; i--) {
        text.append(pieces.get(random.nextInt(pieces.size())));
      }
      byte[] bytes = ((random.nextBoolean() ? "\uFEFF" : "") + text).getBytes(UTF_8);
      int split = 1 + random.nextInt(Math.max(9, bytes.length));
      assertThat(read(TEXT, InputFile.of("a.txt", bytes), split))
          .isEqualTo(text.toString().lines().toList());
    }
  }

  @Test
  void invalidBytesAreAnErrorWithTheirPlace() {
    byte[] bytes = "one\r\ntwo\ncafé\n".getBytes(ISO_8859_1);
    for (int split : new int[] {2, 100}) {
      assertThatThrownBy(() -> read(TEXT, InputFile.of("a.txt", bytes), split))
          .hasMessageStartingWith("a.txt, line 3: byte 0xE9 at offset 12 is not valid UTF-8")
          .hasMessageContaining("charset(");
    }
  }

  @Test
  void otherCharsetsAreReadAndWrittenStrictly() throws IOException {
    List<String> lines = List.of("café", "€".repeat(40_000), "");
    for (Charset charset : List.of(UTF_16, Charset.forName("windows-1252"))) {
      byte[] bytes = write(TEXT.charset(charset), lines);
      assertThat(new String(bytes, charset).lines()).isEqualTo(lines);
      assertThat(read(TEXT.charset(charset), bytes)).isEqualTo(lines);
    }
    assertThatThrownBy(
            () ->
                read(TEXT.charset(Charset.forName("windows-1252")), new byte[] {'a', (byte) 0x81}))
        .hasMessageStartingWith("a.txt, byte 1: the bytes here are not valid windows-1252");
    assertThatThrownBy(() -> write(TEXT.charset(ISO_8859_1), List.of("€")))
        .hasMessageContaining("cannot be written in ISO-8859-1");
  }

  @Test
  void whatCouldNotBeReadBackIsNotWritten() {
    for (String line : new String[] {"a\nb", "a\r", "\uD800", null}) {
      assertThatThrownBy(() -> write(TEXT, Collections.singletonList(line)))
          .isInstanceOf(FormatException.class);
    }
  }

  @Test
  void aLineThatStartsLikeAByteOrderMarkSurvivesWritingAndJoining() throws IOException {
    InputFile part = InputFile.of("part", write(TEXT, List.of("\uFEFFa")));
    ByteArrayOutputStream joined = new ByteArrayOutputStream();
    TEXT.join(List.of(InputFile.of("empty", new byte[0]), part, part), joined, STRING);
    assertThat(read(TEXT, joined.toByteArray())).containsExactly("\uFEFFa", "\uFEFFa");
  }

  @Test
  void theLimitOnALineIsExact() throws IOException {
    TextFormat limited = TEXT.maxRecordBytes(100_000);
    String longest = "x".repeat(100_000);
    assertThat(read(limited, write(limited, List.of("a", longest)))).containsExactly("a", longest);
    assertThatThrownBy(() -> read(limited, ("a\n" + longest + "x").getBytes(UTF_8)))
        .hasMessageContainingAll("line 2", "100000 bytes", "maxRecordBytes");
    assertThatThrownBy(() -> write(limited, List.of(longest + "x")))
        .hasMessageContaining("maxRecordBytes");
  }

  private static List<String> read(TextFormat format, byte[] bytes) throws IOException {
    return read(format, InputFile.of("a.txt", bytes), Integer.MAX_VALUE);
  }

  private static List<String> read(TextFormat format, InputFile file, int split)
      throws IOException {
    List<String> lines = new ArrayList<>();
    for (long start = 0; start < file.size(); start += split) {
      long end = start + split < file.size() ? start + split : Long.MAX_VALUE;
      try (RecordReader<String> reader =
          format.reader(file, start, end, STRING, ReadContext.STRICT)) {
        while (reader.next()) {
          lines.add(reader.record());
        }
      }
    }
    return lines;
  }

  private static byte[] write(TextFormat format, List<String> lines) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (RecordWriter<String> writer = format.writer(out, STRING, WriteContext.UNCOUNTED)) {
      for (String line : lines) {
        writer.write(line);
      }
    }
    return out.toByteArray();
  }

  private static InputFile trickling(byte[] bytes, int chunk) {
    return new InputFile() {
      @Override
      public String path() {
        return "a.txt";
      }

      @Override
      public long size() {
        return bytes.length;
      }

      @Override
      public InputStream open(long offset) {
        return new ByteArrayInputStream(bytes, (int) offset, bytes.length) {
          @Override
          public synchronized int read(byte[] target, int from, int length) {
            return super.read(target, from, Math.min(length, chunk));
          }

          @Override
          public int readNBytes(byte[] target, int from, int length) {
            int count = 0;
            while (count < length && available() > 0) {
              count += read(target, from + count, length - count);
            }
            return count;
          }
        };
      }
    };
  }
}

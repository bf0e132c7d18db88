package tap.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static tap.formats.InMemory.file;
import static tap.formats.InMemory.read;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import tap.format.InputFile;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.type.RecordType;

/** Files long enough that a split must find its first row without reading from the top. */
class DelimitedSplitTest {
  private static final RecordType<List<String>> STRINGS =
      RecordType.listOf(RecordType.of(String.class));
  private static final DelimitedFormat CSV = new CsvFormat().withoutHeader().raw();

  @Test
  void cellsThatLookLikeRowsNeverMisleadASplit() throws IOException {
    Random random = new Random(6);
    List<List<String>> alphabets =
        List.of(
            List.of("\n"), // reads as well-formed from inside the quotes too
            List.of("", "a"),
            List.of("\"", ",", "\n", "\r", "\r\n", "a", "\",\"", "1,2\n"),
            List.of("plain", "1,2\n".repeat(20_000)));
    for (List<String> alphabet : alphabets) {
      List<List<String>> rows = new ArrayList<>();
      for (int size = 0; size < 400_000; ) {
        List<String> row = new ArrayList<>();
        for (int cells = 1 + random.nextInt(2); cells > 0; cells--) {
          row.add(alphabet.get(random.nextInt(alphabet.size())));
          size += 3 + row.get(row.size() - 1).length();
        }
        rows.add(row);
      }
      InputFile file = file(InMemory.text(CSV, STRINGS, rows));
      for (DelimitedFormat format : List.of(CSV, CSV.maxRecordBytes(170_000))) {
        assertThat(
                read(format, file, STRINGS, 30_000 + random.nextInt(50_000), ReadContext.STRICT)
                    .equals(rows))
            .as("%s", alphabet.get(0))
            .isTrue();
      }
    }
  }

  @Test
  void strayQuotesGiveTheSameRowsAndRejectsHoweverTheFileIsSplit() throws IOException {
    Random random = new Random(7);
    for (DelimitedFormat format : List.of(CSV, CSV.trim(), CSV.withoutQuoting())) {
      StringBuilder text = new StringBuilder();
      List<String> rows =
          List.of(
              "a,b\n",
              "5\" nail,\"\n\"\r",
              "\"a\" b\",c\r\n",
              " \"a\",\"\"\"\"\n",
              "\"\"x\n",
              "\n");
      random.ints(20_000, 0, rows.size()).forEach(i -> text.append(rows.get(i)));
      InputFile file = file(text.toString());
      InMemory.Recording whole = new InMemory.Recording();
      InMemory.Recording split = new InMemory.Recording();
      assertThat(
              read(format, file, STRINGS, 7001, split)
                  .equals(read(format, file, STRINGS, Integer.MAX_VALUE, whole)))
          .isTrue();
      assertThat(split.rejects).isEqualTo(whole.rejects);
    }
  }

  @Test
  void aSplitLooksBackNoFurtherThanTheRecordLimit() throws IOException {
    for (String row : List.of("1,a\n", "1,\"a\nb\"\n", "1,\"\"\n")) {
      InputFile file = file(row.repeat(300_000));
      AtomicLong lowest = new AtomicLong(Long.MAX_VALUE);
      InputFile watched =
          new InputFile() {
            @Override
            public String path() {
              return "in";
            }

            @Override
            public long size() throws IOException {
              return file.size();
            }

            @Override
            public InputStream open(long offset) throws IOException {
              lowest.accumulateAndGet(offset == 0 ? Long.MAX_VALUE : offset, Math::min);
              return file.open(offset);
            }
          };
      long start = file.size() - row.length() - 1;
      try (RecordReader<List<String>> reader =
          CSV.maxRecordBytes(200_000)
              .reader(watched, start, Long.MAX_VALUE, STRINGS, ReadContext.STRICT)) {
        assertThat(reader.next()).isTrue();
        assertThat(reader.next()).isFalse();
      }
      assertThat(start - lowest.get()).isLessThan(300_000);
    }
  }
}

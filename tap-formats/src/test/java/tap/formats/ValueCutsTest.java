package tap.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static tap.formats.InMemory.file;
import static tap.formats.InMemory.read;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tap.Phase;
import tap.Pipe;
import tap.Tap;
import tap.format.Format;
import tap.format.ReadContext;
import tap.type.RecordType;

class ValueCutsTest {
  record Note(String text) {}

  private static final RecordType<Note> NOTE = RecordType.of(Note.class);
  private static final List<Note> NOTES = List.of(new Note("}\"]"), new Note(";\\"), new Note("}"));

  @Test
  void jsonIsCutBetweenRecordsOnly() throws IOException {
    String records =
        "{\n\"text\": \"}\\\"]\", \"x\": [{}, []]}%s{\"text\": \";\\\\\"}%<s{\"text\": \"}\"}";
    assertCuts(new JsonFormat(), "\uFEFF [" + records.formatted(",\r\n") + "]\n", 3);
    assertCuts(new JsonLinesFormat(), "[" + records.formatted(",") + "]", 3);
    assertCuts(new JsonFormat(), records.formatted("\n"), 3);
  }

  @Test
  void ednIsCutBetweenRecordsOnly() throws IOException {
    String records =
        "{:text \"}\\\"]\"\n:x #{(\\\") #_ []}} ; }\"\n#my/note {:text \";\\\\\"}%s{:text \\}}";
    assertCuts(new EdnFormat(), records.formatted("\n"), 3);
    assertCuts(new EdnFormat(), "; [\n(" + records.formatted(",") + ")", 3);
    assertCuts(new EdnFormat(), "[" + records.formatted("#_ #_ {} {}") + "]", 2);
    assertCuts(new EdnFormat(), "#_ {} [" + records.formatted("") + "]", 0);
  }

  private static void assertCuts(Format format, String text, int cuts) throws IOException {
    assertThat(format.cuts(file(text), NOTE, 1)).hasSize(cuts);
    for (int split = 1; split <= text.length(); split++) {
      assertThat(read(format, file(text), NOTE, split, ReadContext.STRICT)).isEqualTo(NOTES);
    }
  }

  @Test
  void aListThatEndsAtACutIsTruncated() {
    assertThatThrownBy(() -> read(new JsonFormat(), file("[{},\n{}"), NOTE, 1, ReadContext.STRICT))
        .hasMessageContainingAll("line 2", "truncated");
    assertThatThrownBy(() -> read(new EdnFormat(), file("[{}\n{}"), NOTE, 1, ReadContext.STRICT))
        .hasMessageContainingAll("line 2", "truncated");
  }

  @Test
  void aPipelineReadsOneArrayInSeveralTasks(@TempDir Path dir) throws IOException {
    List<Note> notes = IntStream.range(0, 100).mapToObj(i -> new Note("n" + i)).toList();
    Path in =
        Files.writeString(dir.resolve("in.json"), InMemory.text(new JsonFormat(), NOTE, notes));
    Pipe<Note> out = Pipe.of(Note.class).at(dir + "/out");
    new Phase().reads(Pipe.of(Note.class).at(in.toString())).writes(out);
    try (Stream<Note> read = new Tap(getClass()).quiet(true).splitSize(500).read(out)) {
      assertThat(read).isEqualTo(notes);
    }
    assertThat(dir.resolve("out/part-00002.avro")).exists();
  }
}

package tap.examples;

import java.util.List;
import org.junit.jupiter.api.Nested;
import tap.format.Format;
import tap.formats.CsvFormat;
import tap.formats.EdnFormat;
import tap.formats.JsonFormat;
import tap.formats.JsonLinesFormat;
import tap.formats.TsvFormat;
import tap.testing.FormatContract;
import tap.type.RecordType;

/** Tap's text formats keep the contract that is asked of users' formats. */
class TextFormatContractsTest {
  record Note(long id, String text, List<String> tags) {}

  abstract static class NoteContract extends FormatContract<Note> {
    @Override
    protected RecordType<Note> type() {
      return RecordType.of(Note.class);
    }

    @Override
    protected List<Note> records() {
      return List.of(
          new Note(1, "a,\t\"b\"\r\n2,c", List.of("x")),
          new Note(2, "", null),
          new Note(3, null, List.of()));
    }
  }

  @Nested
  class Csv extends NoteContract {
    @Override
    protected Format format() {
      return new CsvFormat();
    }
  }

  @Nested
  class Tsv extends NoteContract {
    @Override
    protected Format format() {
      return new TsvFormat();
    }
  }

  @Nested
  class Json extends NoteContract {
    @Override
    protected Format format() {
      return new JsonFormat();
    }
  }

  @Nested
  class JsonLines extends NoteContract {
    @Override
    protected Format format() {
      return new JsonLinesFormat();
    }
  }

  @Nested
  class Edn extends NoteContract {
    @Override
    protected Format format() {
      return new EdnFormat();
    }
  }
}

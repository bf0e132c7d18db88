package tap.benchmarks.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RowsTest {
  @TempDir Path temp;

  @Test
  void partsHeadersAndOrderDoNotMatter() throws IOException {
    Rows rows = Rows.inAnyOrder("head");
    assertThat(digest(rows, "head\na\nb\n", "head\nc\n")).isEqualTo(digest(rows, "c\nb\na\n"));
  }

  @Test
  void valuesAndDuplicatesDo() throws IOException {
    Rows rows = Rows.inAnyOrder("head");
    assertThat(digest(rows, "a\t1\nb\t2\n")).isNotEqualTo(digest(rows, "a\t2\nb\t1\n"));
    assertThat(digest(rows, "a\na\nb\n")).isNotEqualTo(digest(rows, "a\nb\nb\n"));
  }

  @Test
  void sortedOutputIsComparedInOrderAcrossParts() throws IOException {
    Rows rows = Rows.inOrder("head");
    assertThat(digest(rows, "a\n", "b\n"))
        .isEqualTo(digest(rows, "a\nb\n"))
        .isNotEqualTo(digest(rows, "b\n", "a\n"));
  }

  private Rows.Digest digest(Rows rows, String... parts) throws IOException {
    Path out = Files.createTempDirectory(temp, "out");
    for (int i = 0; i < parts.length; i++) {
      Files.writeString(out.resolve("part-" + i), parts[i]);
    }
    return rows.digest(out);
  }
}

package tap.internal.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tap.internal.storage.LocalStorage;
import tap.spi.FileEntry;

class InputListingTest {
  @TempDir Path dir;

  @Test
  void aFolderGivesAllVisibleFilesBelowItInOrder() throws IOException {
    create("b.txt", "a/z.txt", "a/deep/y.txt", "_SUCCESS", ".hidden/x.txt", "a/.x.crc");
    assertThat(names("")).containsExactly("a/deep/y.txt", "a/z.txt", "b.txt");
    assertThat(names("a/")).containsExactly("deep/y.txt", "z.txt");
    assertThat(names("_SUCCESS")).containsExactly("_SUCCESS");
  }

  @Test
  void globsMatchAsInAShell() throws IOException {
    create("01/a.tsv", "01/b.csv", "02/a.tsv", "02/x/a.tsv", "10/a.tsv", "_03/a.tsv");
    assertThat(names("*/a.tsv")).containsExactly("01/a.tsv", "02/a.tsv", "10/a.tsv");
    assertThat(names("0[!1]")).containsExactly("02/a.tsv", "02/x/a.tsv");
    assertThat(names("0[0-1]/?.{csv,tsv,t*}")).containsExactly("01/a.tsv", "01/b.csv");
    assertThat(names("{02/x,10}/*")).containsExactly("02/x/a.tsv", "10/a.tsv");
    assertThat(names("02/**/*.tsv")).containsExactly("a.tsv", "x/a.tsv");
    assertThat(names("_*/*")).containsExactly("_03/a.tsv");
  }

  @Test
  void aNameThatExistsIsNoGlob() throws IOException {
    create("data [1]/a.txt", "data 1/b.txt");
    assertThat(names("data [1]")).containsExactly("a.txt");
    assertThat(names("data [1]/*.txt")).containsExactly("data [1]/a.txt");
  }

  @Test
  void aFolderOfSkippedFilesSaysWhyItIsEmpty() throws IOException {
    create("_day/a.txt");
    assertThatThrownBy(() -> names(""))
        .hasMessageContainingAll("all of it was skipped", "start with . or _", "_day");
  }

  @Test
  void halfCopiedFilesAreSkippedUnlessTheGlobSpellsThemOut() throws IOException {
    create(
        "a.csv", "b.csv._COPYING_", "c.csv.part", "d.csv.tmp", "~$e.csv", "f.0.part", "_u=x/g.csv");
    assertThat(names("")).containsExactly("_u=x/g.csv", "a.csv", "f.0.part");
    assertThat(names("*.csv*")).containsExactly("a.csv");
    assertThat(names("*.tmp")).containsExactly("d.csv.tmp");
  }

  @Test
  void aFileThatLinksLeadToIsListedOnce() throws IOException {
    create("in/z/a.txt", "other/b.txt");
    Files.createSymbolicLink(dir.resolve("in/latest"), dir.resolve("in/z"));
    Files.createSymbolicLink(dir.resolve("in/one"), dir.resolve("other"));
    Files.createSymbolicLink(dir.resolve("in/two.txt"), dir.resolve("other/b.txt"));
    assertThat(names("in")).containsExactly("one/b.txt", "z/a.txt");
    assertThat(names("in/*/a.txt")).containsExactly("z/a.txt");
    assertThat(names("in/latest")).containsExactly("a.txt");
  }

  @Test
  void lakeTablesAreRefusedByName() throws IOException {
    create(
        "d/_delta_log/0.json",
        "d/day=1/a.parquet",
        "h/.hoodie/x",
        "h/a.parquet",
        "i/metadata/v1.metadata.json",
        "i/data/a.parquet",
        "p/metadata/a.json");
    for (String path : List.of("d", "d/day=1", "d/*/*.parquet", "d/day=1/*")) {
      assertThatThrownBy(() -> names(path)).hasMessageContainingAll("Delta Lake", "_delta_log");
    }
    assertThatThrownBy(() -> names("h")).hasMessageContaining("Hudi");
    assertThatThrownBy(() -> names("i")).hasMessageContaining("Iceberg");
    assertThatThrownBy(() -> names("i/data")).hasMessageContaining("Iceberg");
    assertThat(names("p")).containsExactly("metadata/a.json");
    assertThat(names("d/_delta_log/*.json")).containsExactly("0.json");
  }

  @Test
  void aFileOfUnknownLengthIsRefused() {
    FileEntry unknown = new FileEntry("a.csv", FileEntry.Kind.FILE, false, -1, 0, 0, 0);
    assertThatThrownBy(() -> new FileWalk(new LocalStorage()).add(unknown))
        .hasMessageContaining("no known length");
  }

  @Test
  void noFilesIsAnErrorUnlessAllowed() throws IOException {
    assertThatThrownBy(() -> names("")).hasMessageContainingAll("has no files", "allowEmpty()");
    assertThatThrownBy(() -> names("nowhere")).hasMessageEndingWith("nowhere does not exist.");
    assertThatThrownBy(() -> names("*.txt")).hasMessageContaining("matches no files");
    assertThat(InputListing.list(new LocalStorage(), dir + "/nowhere", true).files()).isEmpty();
  }

  @Test
  void linksAreFollowedButNotInCirclesOrToNothing() throws IOException {
    create("real/a.txt", "in/b.txt");
    Files.createSymbolicLink(dir.resolve("in/link"), dir.resolve("real"));
    assertThat(names("in")).containsExactly("b.txt", "link/a.txt");
    Path loop = Files.createSymbolicLink(dir.resolve("in/loop"), dir.resolve("in"));
    assertThatThrownBy(() -> names("in")).hasMessageContaining("link to a folder above it");
    Files.delete(loop);
    Files.createSymbolicLink(dir.resolve("in/gone.txt"), dir.resolve("gone"));
    assertThatThrownBy(() -> names("in"))
        .hasMessageContaining("gone.txt is a symbolic link to nothing");
  }

  private void create(String... names) throws IOException {
    for (String name : names) {
      Files.createDirectories(dir.resolve(name).getParent());
      Files.writeString(dir.resolve(name), name);
    }
  }

  private List<String> names(String path) throws IOException {
    InputListing listing = InputListing.list(new LocalStorage(), dir + "/" + path, false);
    return listing.files().stream().map(listing::name).toList();
  }
}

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
    create("_day=1/a.txt");
    assertThatThrownBy(() -> names(""))
        .hasMessageContainingAll("all of it was skipped", "start with . or _", "_day=1");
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

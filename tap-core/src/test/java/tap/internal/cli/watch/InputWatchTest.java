package tap.internal.cli.watch;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tap.internal.files.InputListing;
import tap.internal.storage.Storages;
import tap.spi.FileEntry;

class InputWatchTest {
  private final Storages storages = Storages.standard();
  private final InputWatch watch = new InputWatch(storages);
  private WatchedPaths paths;

  @TempDir Path dir;

  @BeforeEach
  void startWithOneFile() throws IOException {
    paths =
        new WatchedPaths(
            List.of(new WatchedPaths.Input(dir.toString(), null)),
            Set.of(dir + "/_DONE"),
            Set.of());
    append("a.txt", "one\n");
    assertThat(isDueAt(-200)).isFalse();
    assertThat(isDueAt(0)).isTrue();
    assertThat(update()).isEqualTo(Map.of("a.txt", 4L));
  }

  private void append(String name, String text) throws IOException {
    Files.writeString(dir.resolve(name), text, CREATE, APPEND);
  }

  private boolean isDueAt(long millis) {
    return watch.look(paths, Duration.ofMillis(millis));
  }

  /** The bytes of each file that an update would read. */
  private Map<String, Long> update() throws IOException {
    return InputListing.list(watch.take().over(storages.of("")), dir.toString(), true)
        .files()
        .stream()
        .collect(Collectors.toMap(FileEntry::name, FileEntry::size));
  }

  @Test
  void aNewFileADeletionAndAMarkerAreEachDueOnceTheyAreStill() throws IOException {
    assertThat(isDueAt(1000)).isFalse();
    append("b.txt", "two\n");
    assertThat(List.of(isDueAt(2000), isDueAt(2100), isDueAt(2200)))
        .containsExactly(false, false, true);
    assertThat(update()).containsOnlyKeys("a.txt", "b.txt");

    Files.delete(dir.resolve("a.txt"));
    assertThat(List.of(isDueAt(3000), isDueAt(3200))).containsExactly(false, true);
    assertThat(update()).containsOnlyKeys("b.txt");

    append("_DONE", "");
    assertThat(List.of(isDueAt(4000), isDueAt(4200))).containsExactly(false, true);
    update();
    assertThat(isDueAt(9000)).isFalse();
  }

  @Test
  void aFileThatNeverRestsCountsUpToItsLastLineEndAndWhollyOnceItDoes() throws IOException {
    for (int millis = 1000; millis < 3000; millis += 100) {
      append("a.txt", "x\nha");
      assertThat(isDueAt(millis)).isFalse();
    }
    assertThat(isDueAt(3000)).isTrue();
    assertThat(update()).isEqualTo(Map.of("a.txt", 4 + 20 * 4 - 2L));

    assertThat(List.of(isDueAt(5800), isDueAt(5900))).containsExactly(false, true);
    assertThat(update()).isEqualTo(Map.of("a.txt", 4 + 20 * 4L));
  }

  @Test
  void aLogThatPausesInMidLineGivesItsWholeLinesAtOnceAndNotTheHalf() throws IOException {
    append("a.txt", "two\nthr");
    assertThat(List.of(isDueAt(1000), isDueAt(1200))).containsExactly(false, true);
    assertThat(update()).isEqualTo(Map.of("a.txt", 8L));
    assertThat(isDueAt(3900)).isFalse();

    append("a.txt", "ee\n");
    assertThat(List.of(isDueAt(3950), isDueAt(4150))).containsExactly(false, true);
    assertThat(update()).isEqualTo(Map.of("a.txt", 14L));
  }

  @Test
  void aNewFileWithNoLineEndCountsWithinASecond() throws IOException {
    append("b.txt", "two");
    assertThat(List.of(isDueAt(1000), isDueAt(1500), isDueAt(1600)))
        .containsExactly(false, false, true);
    assertThat(update()).isEqualTo(Map.of("a.txt", 4L, "b.txt", 3L));
  }

  @Test
  void aFinishedFileDoesNotWaitForThoseStillBeingWritten() throws IOException {
    append("b.txt", "two\n");
    isDueAt(1000);
    append("c.avro", "Obj\n");
    append("d.txt", "no end");
    append("a.txt", "half");

    assertThat(isDueAt(1200)).isTrue();
    assertThat(update()).isEqualTo(Map.of("a.txt", 4L, "b.txt", 4L));
  }

  @Test
  void whatArrivesBetweenTheLookAndTheUpdateIsLeftForTheNext() throws IOException {
    isDueAt(1000);
    append("a.txt", "hal");
    append("b.txt", "hal");

    assertThat(update()).isEqualTo(Map.of("a.txt", 4L));
  }
}

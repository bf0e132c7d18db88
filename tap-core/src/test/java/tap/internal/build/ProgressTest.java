package tap.internal.build;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProgressTest {
  @Test
  void movesWhileOneFileThatCannotBeSplitIsRead(@TempDir Path folder) throws IOException {
    ProjectFolder project = new ProjectFolder(folder);
    Path file = project.write("in/big.txt.gz", "");
    Random random = new Random(1);
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
      for (int i = 0; i < 60_000; i++) {
        out.write((random.nextLong() + "\n").getBytes(UTF_8));
      }
    }
    List<Long> steps = new ArrayList<>();
    RunListener listener =
        new RunListener() {
          @Override
          public void progress(String phase, double fraction, long bytesRead) {
            steps.add(bytesRead);
          }
        };

    Run.execute(Runs.plan(project.upper("in", "out")), Settings.builder().build(), listener);

    assertThat(steps).hasSizeGreaterThan(3).isSorted().endsWith(Files.size(file));
  }
}

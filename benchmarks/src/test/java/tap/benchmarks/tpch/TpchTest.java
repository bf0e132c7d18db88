package tap.benchmarks.tpch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tap.benchmarks.harness.Rows;

/** Each query against its standard answer at scale 0.01. */
class TpchTest {
  @TempDir static Path tables;

  @BeforeAll
  static void generate() throws Exception {
    TpchData.generate(tables, 0.01);
  }

  static IntStream queries() {
    return IntStream.rangeClosed(1, Tpch.QUERIES);
  }

  @ParameterizedTest
  @MethodSource("queries")
  void givesTheStandardAnswer(int query, @TempDir Path folder) throws IOException {
    Path out = folder.resolve("out");
    new Tpch()
        .run(
            tap -> tap.quiet(true).workDir(folder.resolve("work").toString()),
            "q" + query,
            tables.toString(),
            out.toString());
    List<List<String>> rows = new ArrayList<>();
    for (Path part : Rows.parts(out)) {
      Files.readAllLines(part).forEach(line -> rows.add(TpchData.rounded(line.split("\t", -1))));
    }
    // The sum of no rows is null in SQL, where the program gives no row.
    assertThat(rows)
        .isEqualTo(
            TpchData.resource("q" + query + ".result")
                .lines()
                .filter(line -> !line.startsWith("--") && !line.matches("null\\|?|"))
                .map(line -> TpchData.rounded(line.split("\\|")))
                .toList());
  }
}

package tap.internal.storage;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PathNamesTest {
  @ParameterizedTest
  @CsvSource({
    "out, '', '', out",
    "a/out/, '', a, out",
    "/out, '', /, out",
    "logs/12:00/x, '', logs/12:00, x",
    "hdfs://host:8020/out, hdfs://host:8020, hdfs://host:8020/, out",
    "file:///a/out, file://, file:///a, out",
    "file:/a/out, file:, file:/a, out"
  })
  void aPathHasARootAParentAndAName(String path, String root, String parent, String name) {
    assertThat(PathNames.root(path)).isEqualTo(root);
    assertThat(PathNames.parent(path)).isEqualTo(parent);
    assertThat(PathNames.name(path)).isEqualTo(name);
  }

  @ParameterizedTest
  @CsvSource({
    "/p/out, /p/in/a, ../in/a",
    "/p, /p/in, in",
    "/p/out, /p, ../",
    "/, /in, in",
    "hdfs://a/p, hdfs://a/q, ../q",
    "hdfs://a/p, /p/in, /p/in",
    "/p, hdfs://a/p/in, hdfs://a/p/in"
  })
  void aRelativePathLeadsBack(String folder, String path, String relative) {
    assertThat(PathNames.relative(folder, path)).isEqualTo(relative);
    assertThat(PathNames.resolve(folder, relative)).isEqualTo(path);
  }
}

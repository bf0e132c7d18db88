package tap.jdbc;

import java.nio.file.Path;

/** A database that Tap knows only through standard JDBC. */
class H2Test extends AnyDatabaseSuite {
  @Override
  TestDatabase open(Path folder) {
    return TestDatabase.h2(folder);
  }
}

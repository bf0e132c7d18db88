package tap.internal.fingerprint;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.io.TempDir;

/** The base of tests whose {@link UserCode} calls Tap, Jackson, Avro or commons-lang. */
abstract class WithLibraries {
  private static final String IMPORTS =
      "package app; import java.lang.annotation.*; import java.lang.invoke.*; import java.security.*;"
          + " import com.fasterxml.jackson.annotation.*; import com.fasterxml.jackson.databind.*;"
          + " import org.apache.commons.lang3.builder.*; import org.apache.avro.*;"
          + " import org.apache.avro.generic.*; import javax.xml.*; import javax.xml.parsers.*;"
          + " import javax.xml.stream.*;";

  @TempDir Path folder;

  Path build(String body) throws Exception {
    return build(body, Map.of());
  }

  /** Compiles the body of {@code app.Main}, and other sources by their paths. */
  Path build(String body, Map<String, String> others) throws Exception {
    Map<String, String> sources = new HashMap<>(others);
    sources.put("app/Main.java", UserCode.main(body).replace("package app;", IMPORTS));
    List<Path> libraries = new ArrayList<>();
    for (Class<?> type :
        List.of(
            Fingerprint.class,
            JsonProperty.class,
            JsonParser.class,
            ObjectMapper.class,
            Schema.class,
            StringUtils.class)) {
      libraries.add(UserCode.locationOf(type));
    }
    return UserCode.build(folder, sources, libraries);
  }

  void assertRerunsOnlyAfterItsEdit(String body, String reason) throws Exception {
    Path classes = build(UserCode.before(body));
    Fingerprint before = of(classes);

    assertThat(UserCode.reasons(before, of(classes))).isEmpty();
    assertThat(UserCode.reasons(before, of(build(UserCode.after(body))))).contains(reason);
  }

  URLClassLoader load(Path classes) throws Exception {
    return UserCode.loader(getClass().getClassLoader(), classes);
  }

  Fingerprint of(Path classes) throws Exception {
    try (URLClassLoader loader = load(classes)) {
      return UserCode.of(loader.loadClass("app.Main"));
    }
  }
}

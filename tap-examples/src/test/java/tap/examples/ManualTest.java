package tap.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The manual's Java samples and build files are code that the build compiles and runs, and its
 * links lead somewhere.
 */
class ManualTest {
  private static final Path ROOT = Path.of("..").toAbsolutePath().normalize();
  private static final Pattern SAMPLE =
      Pattern.compile("(?ms)^(?: *<!-- from: (\\S+) -->\\n)? *```(\\w*)\\n(.*?)^ *```");
  private static final String JAVA_SOURCE = "(tap-[a-z0-9]+|guide)/src/(main|test)/java/.*\\.java";
  private static final Pattern CODE = Pattern.compile("(?ms)^ *```.*?^ *```");
  private static final Pattern LINK =
      Pattern.compile("\\]\\((?![a-z]+:)([^)#\\s]*)(?:#([^)\\s]*))?\\)");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)$");

  static List<Path> pages() throws IOException {
    List<Path> pages = new ArrayList<>();
    for (String folder : List.of("", "docs", "benchmarks")) {
      try (Stream<Path> files = Files.list(ROOT.resolve(folder))) {
        files
            .filter(file -> file.toString().endsWith(".md"))
            .map(ROOT::relativize)
            .sorted()
            .forEach(pages::add);
      }
    }
    return pages;
  }

  @ParameterizedTest
  @MethodSource("pages")
  void everySampleIsAnExcerptOfASourceFile(Path page) throws IOException {
    List<String> problems = new ArrayList<>();
    for (Matcher sample = SAMPLE.matcher(text(page)); sample.find(); ) {
      String source = sample.group(1);
      List<String> lines = stripped(sample.group(3));
      if (sample.group(2).equals("java") && (source == null || !source.matches(JAVA_SOURCE))) {
        problems.add("no <!-- from: SOURCE FILE --> above: " + lines.get(0));
      } else if (source != null && !isExcerpt(lines, source)) {
        problems.add("not in " + source + ": " + lines.get(0));
      }
    }
    assertThat(problems).as("samples of %s", page).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("pages")
  void everyLinkLeadsToAFileAndAHeading(Path page) throws IOException {
    List<String> broken = new ArrayList<>();
    for (Matcher link = LINK.matcher(prose(page).replaceAll("`[^`\n]*`", "")); link.find(); ) {
      Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
      if (!Files.exists(ROOT.resolve(target))
          || (link.group(2) != null && !anchors(target).contains(link.group(2)))) {
        broken.add(link.group());
      }
    }
    assertThat(broken).as("links of %s", page).isEmpty();
  }

  @Test
  void theReadmeListsEveryPage() throws IOException {
    assertThat(text(Path.of("README.md")))
        .contains(
            pages().stream()
                .filter(page -> page.startsWith("docs"))
                .map(page -> "(docs/" + page.getFileName() + ")")
                .toList());
  }

  private static boolean isExcerpt(List<String> lines, String source) throws IOException {
    return Files.exists(ROOT.resolve(source))
        && Collections.indexOfSubList(stripped(text(Path.of(source))), lines) >= 0;
  }

  private static List<String> anchors(Path page) throws IOException {
    return HEADING
        .matcher(prose(page))
        .results()
        .map(
            heading ->
                heading
                    .group(1)
                    .toLowerCase(Locale.ROOT)
                    .replaceAll("[^\\w -]", "")
                    .replace(' ', '-'))
        .toList();
  }

  private static String prose(Path page) throws IOException {
    return CODE.matcher(text(page)).replaceAll("");
  }

  private static String text(Path file) throws IOException {
    return Files.readString(ROOT.resolve(file)).replace("\r\n", "\n");
  }

  private static List<String> stripped(String code) {
    return code.lines().map(String::strip).toList();
  }
}

package tap.internal.fingerprint.outside;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What an XML document or a Typesafe configuration has its parser open, directly or through the
 * files that it names.
 */
public final class Includes {
  /** A larger file is not searched. */
  private static final int MOST_BYTES = 64 << 20;

  private static final Pattern REFERENCE =
      Pattern.compile(
          "(?:\\bSYSTEM\\s+|\\bPUBLIC\\s+(?:\"[^\"]*\"|'[^']*')\\s+"
              + "|(?:include|import|redefine)\\s[^<>]{0,500}?(?:href|schemaLocation)\\s*=\\s*"
              + "|\\bdocument\\(|\\binclude\\s+(?:\\w+\\(\\s*){0,2})[\"']([^\"'\\n]+)[\"']"
              + "|\\bselect\\s*=\\s*.[^\"<>]{0,500}?\\bdocument\\([^\"']");

  /** The document and the local paths at which its parser may look, whether they exist or not. */
  public final Set<String> paths = new TreeSet<>();

  private boolean complete = true;

  /** Searches a local file. */
  public Includes(String document) {
    add(document);
  }

  /** False if a document is too large to search, or names something remote or computed. */
  public boolean isComplete() {
    return complete;
  }

  /** Whether a document's text names nothing to open. */
  public static boolean areAbsentFrom(String text) {
    return !REFERENCE.matcher(text).find();
  }

  private void add(String path) {
    File file = new File(path);
    if (!paths.add(path) || !file.isFile()) {
      return;
    }
    Matcher reference = REFERENCE.matcher(textOf(file));
    while (reference.find()) {
      String name = reference.group(1) == null ? null : PathText.local(reference.group(1));
      if (name == null) {
        complete = false;
        continue;
      }
      // A parser that is given a stream resolves names against the current folder.
      for (String place : List.of(new File(file.getParentFile(), name).getPath(), name)) {
        for (String ending : List.of("", ".conf", ".json", ".properties")) {
          add(PathText.tidy(place + ending));
        }
      }
    }
  }

  /** Without its zeros, the ASCII in a UTF-16 document reads as UTF-8. */
  private String textOf(File file) {
    try {
      if (file.length() <= MOST_BYTES) {
        return new String(Files.readAllBytes(file.toPath()), StandardCharsets.UTF_8)
            .replace("\0", "");
      }
    } catch (IOException unreadable) {
      // The task that opens it reports that.
    }
    complete = false;
    return "";
  }
}

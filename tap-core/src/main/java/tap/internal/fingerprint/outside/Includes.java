package tap.internal.fingerprint.outside;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tap.internal.fingerprint.code.Site;

/** Finds the local files that an XML document or a Typesafe configuration has its parser open. */
public final class Includes {
  /** Only the start of a larger file is searched, which is where XML declares its entities. */
  private static final int MOST_BYTES = 1 << 20;

  private static final Pattern REFERENCE =
      Pattern.compile(
          "(?:\\bSYSTEM\\s+|\\bPUBLIC\\s+(?:\"[^\"]*\"|'[^']*')\\s+"
              + "|(?:include|import|redefine)\\s[^<>]{0,500}?(?:href|schemaLocation)\\s*=\\s*"
              + "|\\bdocument\\(|\\binclude\\s+(?:\\w+\\(\\s*){0,2})[\"']([^\"'\\n]+)[\"']");

  private Includes() {}

  /** Whether a call is to a parser that opens the files which a document names. */
  public static boolean areOpenedBy(Site call) {
    return call.owner().startsWith("javax/xml/")
        || call.owner().startsWith("org/xml/")
        || call.owner().endsWith("/ConfigFactory");
  }

  /** The existing files that a file names, directly or through others. */
  public static Set<String> of(String path) {
    Set<String> found = new TreeSet<>();
    add(new File(path), found);
    return found;
  }

  private static void add(File file, Set<String> found) {
    Matcher reference = REFERENCE.matcher(startOf(file));
    while (reference.find()) {
      String name = PathText.local(reference.group(1));
      if (name == null) {
        continue;
      }
      // A parser that is given a stream resolves names against the current folder.
      for (String place : List.of(new File(file.getParentFile(), name).getPath(), name)) {
        for (String ending : List.of("", ".conf", ".json", ".properties")) {
          String path = PathText.tidy(place + ending);
          if (new File(path).isFile() && found.add(path)) {
            add(new File(path), found);
          }
        }
      }
    }
  }

  private static String startOf(File file) {
    if (!file.isFile()) {
      return "";
    }
    try (InputStream in = new FileInputStream(file)) {
      return new String(in.readNBytes(MOST_BYTES), StandardCharsets.UTF_8);
    } catch (IOException unreadable) {
      // The task that opens it reports that.
      return "";
    }
  }
}

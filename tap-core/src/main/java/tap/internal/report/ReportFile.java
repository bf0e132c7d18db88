package tap.internal.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Writes a report whole, and over nothing but an earlier report. */
public final class ReportFile {
  private ReportFile() {}

  /** Refuses a path that holds something else, such as an input given by mistake. */
  public static void checkReplaceable(Path file) throws IOException {
    if (Files.isDirectory(file)) {
      throw new IOException(file + " is a folder. Give the report a file name, such as run.html");
    }
    if (!Files.isRegularFile(file) || isStream(file)) {
      return;
    }
    try (InputStream in = Files.newInputStream(file)) {
      String opening = new String(in.readNBytes(256), UTF_8);
      if (!opening.isEmpty()
          && !opening.startsWith(JsonReport.OPENING)
          && !opening.startsWith(HtmlReport.OPENING)) {
        throw new IOException(
            file + " is not a report of Tap's, so it is left alone. Choose another name");
      }
    }
  }

  /** Writes a page if the name ends in {@code .html} or {@code .htm}, else JSON. */
  public static void write(Path file, List<RunSummary> runs) throws IOException {
    checkReplaceable(file);
    checkApart(file, runs);
    String name = file.toString().toLowerCase(Locale.ROOT);
    boolean page = name.endsWith(".html") || name.endsWith(".htm");
    byte[] bytes = (page ? HtmlReport.of(runs) : JsonReport.of(runs)).getBytes(UTF_8);
    if (isStream(file)) {
      Files.write(file, bytes, StandardOpenOption.APPEND);
      return;
    }
    Path target = Files.exists(file) ? file.toRealPath() : file.toAbsolutePath();
    Path draft =
        target.resolveSibling("." + target.getFileName() + "." + ProcessHandle.current().pid());
    if (draft.getParent() != null && !Files.isDirectory(draft.getParent())) {
      Files.createDirectories(draft.getParent());
    }
    try {
      Files.write(draft, bytes);
      Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  /** The same, but a report that cannot be written comes back as one more failed run. */
  public static Optional<RunSummary> tryWrite(Path file, List<RunSummary> runs) {
    try {
      write(file, runs);
      return Optional.empty();
    } catch (IOException e) {
      RunSummary last = runs.get(runs.size() - 1);
      IOException problem =
          new IOException("Cannot write the report " + file + ": " + FailureText.of(e), e);
      return Optional.of(
          RunSummary.refused(last.pipeline(), "", last.dryRun(), problem, last.started()));
    }
  }

  /** Standard output may be redirected to a regular file, which must not be replaced. */
  private static boolean isStream(Path file) {
    return file.startsWith("/dev/stdout")
        || file.startsWith("/dev/stderr")
        || file.startsWith("/dev/fd")
        || (Files.exists(file) && !Files.isRegularFile(file));
  }

  /** The next run would read the report as data, or refuse the output that holds it. */
  private static void checkApart(Path file, List<RunSummary> runs) throws IOException {
    for (RunSummary run : runs) {
      Optional<String> place =
          isStream(file) ? Optional.empty() : run.outline().claimOn(file.toString());
      if (place.isPresent()) {
        throw new IOException("it would be part of " + place.get() + ". Put it somewhere else");
      }
    }
  }
}

package tap.internal.build;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import tap.BaseMapper;
import tap.Phase;
import tap.Pipe;
import tap.Tap;
import tap.TapContext;
import tap.format.text.TextFormat;
import tap.internal.storage.LocalStorage;

/** A real folder with text inputs and outputs, and small pipelines over them. */
record ProjectFolder(Path root) {

  /** Writes lines in upper case. Drops comments, and fails on {@code boom}. */
  public static final class Upper extends BaseMapper<String, String> {
    private static final long serialVersionUID = 1;

    @Override
    public void map(String line, TapContext<String> context) {
      if (line.equals("boom")) {
        throw new IllegalStateException("boom");
      }
      if (!line.startsWith("#")) {
        context.count("lines", 1);
        context.write(line.toUpperCase(Locale.ROOT));
      }
    }
  }

  /** Appends a text to each line. */
  static final class Append extends BaseMapper<String, String> {
    private static final long serialVersionUID = 1;
    private final String suffix;

    Append(String suffix) {
      this.suffix = suffix;
    }

    @Override
    public void map(String line, TapContext<String> context) {
      context.write(line + suffix);
    }
  }

  Tap tap() {
    return new Tap(ProjectFolder.class).named("test").quiet(true);
  }

  Pipe<String> text(String name) {
    return Pipe.of(String.class).at(at(name).toString()).format(new TextFormat());
  }

  /** One phase, {@code upper}. */
  Tap upper(String in, String out) {
    Pipe<String> output = text(out);
    new Phase().named("upper").reads(text(in)).map(Upper.class).writes(output);
    return tap().produces(output);
  }

  /** {@code upper} from {@code in} to an intermediate, then {@code append} to {@code out}. */
  Tap chain(String suffix) {
    Pipe<String> middle = Pipe.of(String.class);
    Pipe<String> output = text("out");
    new Phase().named("upper").reads(text("in")).map(Upper.class).writes(middle);
    new Phase().named("append").reads(middle).map(new Append(suffix)).writes(output);
    return tap().produces(output);
  }

  Path at(String name) {
    return root.resolve(name);
  }

  Path write(String name, String text) throws IOException {
    Files.createDirectories(at(name).getParent());
    return Files.writeString(at(name), text);
  }

  void delete(String name) throws IOException {
    new LocalStorage().delete(at(name).toString());
  }

  /** The lines of a file, or of the parts in a folder. */
  List<String> lines(String name) throws IOException {
    List<String> lines = new ArrayList<>();
    for (String file : files(name)) {
      if (file.isEmpty() || Path.of(file).getFileName().toString().startsWith("part-")) {
        lines.addAll(Files.readAllLines(at(name).resolve(file)));
      }
    }
    return lines;
  }

  /** The sorted names of all that is below a path and is not a folder. */
  List<String> files(String name) throws IOException {
    try (Stream<Path> paths = Files.walk(at(name))) {
      return paths
          .filter(path -> !Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS))
          .map(path -> at(name).relativize(path).toString())
          .sorted()
          .toList();
    }
  }

  /** The inode, size and time of a path and all below it. */
  Map<Path, Map<String, Object>> stamps(String name) throws IOException {
    Map<Path, Map<String, Object>> stamps = new TreeMap<>();
    try (Stream<Path> paths = Files.walk(at(name))) {
      paths.forEach(
          path -> {
            try {
              stamps.put(path, Files.readAttributes(path, "unix:ino,lastModifiedTime,size"));
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          });
    }
    return stamps;
  }

  /** A text with this folder's path taken out. */
  String relative(String text) {
    return text.replace(root + "/", "");
  }
}

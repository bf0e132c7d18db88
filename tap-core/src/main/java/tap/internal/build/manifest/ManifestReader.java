package tap.internal.build.manifest;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import tap.internal.storage.Checksum64;
import tap.internal.storage.PathNames;

/**
 * Reads what {@link ManifestWriter} wrote. The checksum vouches for the bytes, so members are
 * expected in the order in which they are written.
 */
public final class ManifestReader {
  // Member names include file names: many, and of any length.
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder().maxNameLength(Integer.MAX_VALUE).build())
          .build();

  private final byte[] bytes;
  private final JsonParser json;
  private final String anchor;

  private ManifestReader(byte[] bytes, JsonParser json, String anchor) {
    this.bytes = bytes;
    this.json = json;
    this.anchor = anchor;
  }

  /**
   * Parses a manifest.
   *
   * @param path where it was found, for messages
   * @param anchor the folder that its relative paths start from
   * @throws ManifestException if it is damaged, or from a newer Tap
   */
  public static Manifest read(byte[] bytes, String path, String anchor) throws IOException {
    try (JsonParser json = JSON.createParser(bytes)) {
      ManifestReader reader = new ManifestReader(bytes, json, anchor);
      reader.header(path);
      return reader.manifest();
    } catch (JsonProcessingException | CharConversionException e) {
      ManifestException damaged = ManifestException.damaged(path);
      damaged.initCause(e);
      throw damaged;
    }
  }

  private void header(String path) throws IOException {
    json.nextToken();
    // Only the version means the same in every Tap, and it may stand anywhere.
    while (json.nextToken() == JsonToken.FIELD_NAME && !json.currentName().equals("version")) {
      json.nextToken();
      json.skipChildren();
    }
    if (json.nextToken() != JsonToken.VALUE_NUMBER_INT) {
      throw ManifestException.damaged(path);
    }
    if (json.getLongValue() > ManifestWriter.VERSION) {
      throw ManifestException.newer(path, json.getText());
    }
    boolean current = json.getLongValue() == ManifestWriter.VERSION;
    String sum = text("checksum");
    int at = new String(bytes, 0, Math.min(bytes.length, 100), ISO_8859_1).indexOf(sum);
    int from = at + sum.length();
    if (!current
        || at < 0
        || !new Checksum64()
            .add(ByteBuffer.wrap(bytes, from, bytes.length - from))
            .hex()
            .equals(sum)) {
      throw ManifestException.damaged(path);
    }
  }

  private Manifest manifest() throws IOException {
    int output = (int) number("output");
    String period = text("period");
    String layout = text("layout");

    member("files");
    List<FileState> files = files(json);
    member("build");
    Build build = build();
    List<Build> upstream = new ArrayList<>();
    member("upstream");
    while (json.nextToken() == JsonToken.START_OBJECT) {
      upstream.add(build());
    }
    return new Manifest(build, output, period, layout, files, upstream);
  }

  private Build build() throws IOException {
    String id = text("id");
    String phase = text("phase");
    long finished = number("finished");
    String code = text("code");
    Map<String, String> codeParts = texts("codeParts");
    Map<String, String> declaration = texts("declaration");
    Map<String, String> settings = texts("settings");
    List<InputState> inputs = new ArrayList<>();
    member("inputs");
    while (json.nextToken() == JsonToken.START_OBJECT) {
      inputs.add(input(rest()));
    }
    List<String> contents = new ArrayList<>();
    member("contents");
    while (json.nextToken() == JsonToken.VALUE_STRING) {
      contents.add(json.getText());
    }
    Tally tally = tally();
    json.nextToken();
    return new Build(
        id, phase, finished, code, codeParts, declaration, settings, inputs, contents, tally);
  }

  private InputState input(Map<String, String> members) {
    String kind = members.getOrDefault("kind", "").toUpperCase(Locale.ROOT);
    String relative = members.get("relative");
    String stamp = members.get("listing");
    return new InputState(
        InputState.Kind.valueOf(kind),
        members.getOrDefault("name", ""),
        members.getOrDefault("path", ""),
        relative == null ? "" : PathNames.resolve(anchor, relative),
        members.getOrDefault("digest", ""),
        stamp == null ? FileSet.EMPTY : FileSet.stored(stamp, new Listing(bytes, stamp)));
  }

  private Tally tally() throws IOException {
    long recordsIn = number("recordsIn");
    long recordsOut = number("recordsOut");
    long bytesIn = number("bytesIn");
    long bytesOut = number("bytesOut");
    Map<String, Long> counters = new TreeMap<>();
    member("counters");
    while (json.nextToken() == JsonToken.START_ARRAY) {
      counters.put(json.nextTextValue(), json.nextLongValue(0));
      json.nextToken();
    }
    return new Tally(counters, recordsIn, recordsOut, bytesIn, bytesOut);
  }

  private static List<FileState> files(JsonParser json) throws IOException {
    List<FileState> files = new ArrayList<>();
    while (json.nextToken() == JsonToken.FIELD_NAME) {
      String name = json.currentName();
      json.nextToken();
      files.add(
          new FileState(
              name,
              json.nextLongValue(0),
              json.nextLongValue(0),
              json.nextLongValue(0),
              json.nextLongValue(0),
              json.nextTextValue()));
      json.nextToken();
    }
    return files;
  }

  private void member(String name) throws IOException {
    if (!name.equals(json.nextFieldName()) || json.nextToken() == null) {
      throw new JsonParseException(json, "Expected " + name);
    }
  }

  private String text(String name) throws IOException {
    member(name);
    return json.getText();
  }

  private long number(String name) throws IOException {
    member(name);
    return json.getLongValue();
  }

  private Map<String, String> texts(String name) throws IOException {
    member(name);
    return rest();
  }

  /** Reads the remaining members of an object of strings. */
  private Map<String, String> rest() throws IOException {
    Map<String, String> texts = new TreeMap<>();
    while (json.nextToken() == JsonToken.FIELD_NAME) {
      texts.put(json.currentName(), json.nextTextValue());
    }
    return texts;
  }

  /** Finds one listing at the end of a manifest, when it is first needed. */
  private static final class Listing implements Supplier<List<FileState>> {
    private final byte[] bytes;
    private final String stamp;

    Listing(byte[] bytes, String stamp) {
      this.bytes = bytes;
      this.stamp = stamp;
    }

    @Override
    public List<FileState> get() {
      try (JsonParser json = JSON.createParser(bytes)) {
        json.nextToken();
        enter(json, "listings");
        enter(json, stamp);
        return files(json);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    private static void enter(JsonParser json, String name) throws IOException {
      while (json.nextToken() == JsonToken.FIELD_NAME) {
        boolean found = json.currentName().equals(name);
        json.nextToken();
        if (found) {
          return;
        }
        json.skipChildren();
      }
      throw new JsonParseException(json, "The manifest lacks " + name);
    }
  }
}

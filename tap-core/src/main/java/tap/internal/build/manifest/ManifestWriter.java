package tap.internal.build.manifest;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import tap.internal.storage.Checksum64;
import tap.internal.storage.PathNames;

/**
 * Writes a manifest as JSON. The version comes first, then a checksum of all that follows it. Input
 * listings come last, so that a reader can stop before them.
 */
public final class ManifestWriter {
  static final int VERSION = 1;
  static final int CHECKSUM_DIGITS = 16;

  private final JsonGenerator json;
  private final String anchor;
  private final Map<String, FileSet> listings = new LinkedHashMap<>();

  private ManifestWriter(JsonGenerator json, String anchor) {
    this.json = json;
    this.anchor = anchor;
  }

  /** Returns a manifest's bytes. Paths are also stored relative to the folder {@code anchor}. */
  public static byte[] write(Manifest manifest, String anchor) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    int checkedFrom;
    try (JsonGenerator json = new JsonFactory().createGenerator(out)) {
      json.setPrettyPrinter(
          new DefaultPrettyPrinter().withObjectIndenter(new DefaultIndenter("  ", "\n")));
      json.writeStartObject();
      json.writeNumberField("version", VERSION);
      json.writeStringField("checksum", "0".repeat(CHECKSUM_DIGITS));
      json.flush();
      checkedFrom = out.size() - 1;
      new ManifestWriter(json, anchor).body(manifest);
      json.writeEndObject();
      json.writeRaw('\n');
    }
    byte[] bytes = out.toByteArray();
    byte[] sum = checksum(bytes, checkedFrom).getBytes(US_ASCII);
    System.arraycopy(sum, 0, bytes, checkedFrom - CHECKSUM_DIGITS, CHECKSUM_DIGITS);
    return bytes;
  }

  private static String checksum(byte[] bytes, int from) {
    return new Checksum64().add(ByteBuffer.wrap(bytes, from, bytes.length - from)).hex();
  }

  private void body(Manifest manifest) throws IOException {
    json.writeNumberField("output", manifest.output());
    json.writeStringField("period", manifest.period());
    json.writeStringField("layout", manifest.layout());

    files("files", manifest.files());
    json.writeFieldName("build");
    build(manifest.build());
    json.writeArrayFieldStart("upstream");
    for (Build build : manifest.upstream()) {
      build(build);
    }
    json.writeEndArray();
    json.writeObjectFieldStart("listings");
    for (FileSet listing : listings.values()) {
      files(listing.stamp(), listing.files());
    }
    json.writeEndObject();
  }

  private void build(Build build) throws IOException {
    json.writeStartObject();
    json.writeStringField("id", build.id());
    json.writeStringField("phase", build.phase());
    json.writeNumberField("finished", build.finished());
    json.writeStringField("code", build.code());
    texts("codeParts", build.codeParts());
    texts("declaration", build.declaration());
    texts("settings", build.settings());
    json.writeArrayFieldStart("inputs");
    for (InputState input : build.inputs()) {
      input(input);
    }
    json.writeEndArray();
    json.writeArrayFieldStart("contents");
    for (String content : build.contents()) {
      json.writeString(content);
    }
    json.writeEndArray();
    tally(build.tally());
    json.writeEndObject();
  }

  private void input(InputState input) throws IOException {
    json.writeStartObject();
    json.writeStringField("kind", input.kind().name().toLowerCase(Locale.ROOT));
    json.writeStringField("name", input.name());
    if (!input.path().isEmpty()) {
      json.writeStringField("path", input.path());
      json.writeStringField("relative", PathNames.relative(anchor, input.path()));
    }
    json.writeStringField("digest", input.version());
    if (input.kind() == InputState.Kind.FILES) {
      json.writeStringField("listing", input.files().stamp());
      listings.putIfAbsent(input.files().stamp(), input.files());
    }
    json.writeEndObject();
  }

  private void tally(Tally tally) throws IOException {
    json.writeNumberField("recordsIn", tally.recordsIn());
    json.writeNumberField("recordsOut", tally.recordsOut());
    json.writeNumberField("bytesIn", tally.bytesIn());
    json.writeNumberField("bytesOut", tally.bytesOut());
    // Names come from data and may be any text, which JSON readers accept only in values.
    json.writeArrayFieldStart("counters");
    for (Map.Entry<String, Long> counter : tally.counters().entrySet()) {
      json.writeStartArray();
      json.writeString(counter.getKey());
      json.writeNumber(counter.getValue());
      json.writeEndArray();
    }
    json.writeEndArray();
  }

  private void texts(String name, Map<String, String> texts) throws IOException {
    json.writeObjectFieldStart(name);
    for (Map.Entry<String, String> text : new TreeMap<>(texts).entrySet()) {
      json.writeStringField(text.getKey(), text.getValue());
    }
    json.writeEndObject();
  }

  private void files(String name, List<FileState> files) throws IOException {
    json.writeObjectFieldStart(name);
    for (FileState file : files) {
      json.writeArrayFieldStart(file.name());
      json.writeNumber(file.size());
      json.writeNumber(file.modified());
      json.writeNumber(file.changed());
      json.writeNumber(file.inode());
      json.writeString(file.digest());
      json.writeEndArray();
    }
    json.writeEndObject();
  }
}

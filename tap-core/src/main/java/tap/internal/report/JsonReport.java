package tap.internal.report;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.StringWriter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import tap.internal.build.PhaseResult;
import tap.internal.build.manifest.Tally;

/** The report for schedulers. Its fields are described in docs/running.md. */
final class JsonReport {
  /** How every report begins. */
  static final String OPENING = "{\n  \"tapReport\" :";

  private static final int VERSION = 1;

  private final JsonGenerator json;

  private JsonReport(JsonGenerator json) {
    this.json = json;
  }

  static String of(List<RunSummary> runs) throws IOException {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = new JsonFactory().createGenerator(text).useDefaultPrettyPrinter()) {
      new JsonReport(json).write(runs);
    }
    return text.toString().replace(System.lineSeparator(), "\n") + "\n";
  }

  private void write(List<RunSummary> runs) throws IOException {
    json.writeStartObject();
    json.writeNumberField("tapReport", VERSION);
    json.writeStringField("pipeline", runs.get(0).pipeline());
    json.writeStringField("status", Outcome.of(runs).word());
    json.writeBooleanField("dryRun", runs.get(0).dryRun());
    json.writeArrayFieldStart("runs");
    for (RunSummary run : runs) {
      write(run);
    }
    json.writeEndArray();
    json.writeEndObject();
  }

  private void write(RunSummary run) throws IOException {
    json.writeStartObject();
    json.writeStringField("period", run.period().isEmpty() ? null : run.period());
    json.writeStringField("status", Outcome.of(run).word());
    json.writeStringField("started", run.started().toString());
    json.writeNumberField("millis", run.elapsed().toMillis());
    json.writeStringField("error", run.succeeded() ? null : run.error());
    strings("notices", run.allNotices());
    json.writeArrayFieldStart("phases");
    for (PhaseResult phase : run.phases()) {
      write(phase, run.entry(phase));
    }
    json.writeEndArray();
    json.writeEndObject();
  }

  private void write(PhaseResult phase, Outline.Entry entry) throws IOException {
    Tally tally = phase.tally();
    json.writeStartObject();
    json.writeStringField("name", phase.name());
    json.writeStringField("status", Words.status(phase.status()));
    json.writeStringField("reason", phase.reason().text());
    json.writeStringField("reasonKind", phase.reason().kind().name().toLowerCase(Locale.ROOT));
    json.writeStringField("source", entry.site().toString());
    strings("inputs", entry.inputs().stream().map(Outline.Data::name).toList());
    strings("outputs", entry.outputs().stream().map(Outline.Data::name).toList());
    json.writeStringField("started", phase.started().toString());
    json.writeNumberField("millis", phase.elapsed().toMillis());
    json.writeNumberField("recordsIn", tally.recordsIn());
    json.writeNumberField("recordsOut", tally.recordsOut());
    json.writeNumberField("bytesIn", tally.bytesIn());
    json.writeNumberField("bytesOut", tally.bytesOut());
    json.writeNumberField("filesRead", phase.filesRead());
    json.writeNumberField("filesReused", phase.filesReused());
    json.writeBooleanField("sameRows", phase.unchanged());
    numbers("counters", tally.counters());
    numbers("heaviestKeys", phase.heaviestKeys());
    json.writeStringField("error", phase.failure() == null ? null : FailureText.of(phase));
    json.writeEndObject();
  }

  private void strings(String name, List<String> values) throws IOException {
    json.writeArrayFieldStart(name);
    for (String value : values) {
      json.writeString(value);
    }
    json.writeEndArray();
  }

  private void numbers(String name, Map<String, Long> values) throws IOException {
    json.writeObjectFieldStart(name);
    for (Map.Entry<String, Long> value : values.entrySet()) {
      json.writeNumberField(value.getKey(), value.getValue());
    }
    json.writeEndObject();
  }
}

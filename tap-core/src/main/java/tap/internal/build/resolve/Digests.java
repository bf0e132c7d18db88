package tap.internal.build.resolve;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tap.internal.build.work.OutputLocations;
import tap.internal.build.work.WorkFolder;
import tap.internal.fingerprint.Fingerprint;
import tap.internal.fingerprint.Roots;
import tap.internal.fingerprint.StaticField;
import tap.internal.fingerprint.Undeclared;
import tap.internal.fingerprint.analysis.Fingerprinter;
import tap.internal.fingerprint.analysis.StaticGuard;
import tap.internal.fingerprint.code.Program;
import tap.internal.fingerprint.outside.Agents;
import tap.internal.plan.Dataset;
import tap.internal.plan.ImplicitSetting;
import tap.internal.plan.Location;
import tap.internal.plan.Plan;
import tap.internal.plan.Stage;
import tap.internal.plan.Step;
import tap.internal.storage.LocalStorage;

/** Takes the digests of code and values that manifests hold. No value is stored in clear. */
public final class Digests {
  private final Plan plan;
  private final Map<String, String> settings;
  private final Program program;
  private final boolean remote;
  private final WorkFolder work;
  private @Nullable Fingerprinter fingerprinter;

  public Digests(
      Plan plan, Map<String, String> settings, Program program, boolean remote, WorkFolder work) {
    this.remote = remote;
    this.program = program;
    this.plan = plan;
    this.settings = settings;
    this.work = work;
  }

  private Fingerprinter fingerprinter() throws IOException {
    if (fingerprinter == null) {
      fingerprinter =
          new Fingerprinter(program, work.isLocal() ? LocalStorage.toPath(work.cache()) : null);
    }
    return fingerprinter;
  }

  /** Describes every stage. Called before any task runs, since tasks may change static fields. */
  public synchronized List<Definition> definitions() throws IOException {
    List<Roots> roots = new ArrayList<>();
    for (Stage stage : plan.stages()) {
      roots.add(new Roots(stage.code(), stage::standIn, stage.files(), parameters(stage)));
    }
    List<Fingerprint> code = fingerprinter().ofAll(roots);
    Map<String, String> properties = new TreeMap<>();
    for (Map.Entry<String, String> property : settings.entrySet()) {
      properties.put(property.getKey(), value(property.getValue()));
    }
    TracedFiles traced = new TracedFiles(plan, work.path());
    List<Definition> definitions = new ArrayList<>();
    Map<Dataset, Fingerprint> produced = new HashMap<>();
    for (int i = 0; i < code.size(); i++) {
      Stage stage = plan.stages().get(i);
      Map<String, String> known = new TreeMap<>(properties);
      known.put(ImplicitSetting.INPUT_PATHS.key(), value(inputPaths(stage)));
      Fingerprint own = traced.check(stage, remote ? code.get(i).elsewhere() : code.get(i));
      for (Dataset output : stage.outputs()) {
        Fingerprint format = formatOf(output);
        if (format != null) {
          produced.put(output, format);
        }
      }
      // A format's code runs in the stage that writes the files and in those that read them.
      for (List<Dataset> datasets : List.of(stage.outputs(), stage.inputs())) {
        for (Dataset dataset : datasets) {
          Fingerprint format = produced.get(dataset);
          for (Undeclared found : format == null ? List.<Undeclared>of() : format.undeclared()) {
            own = own.with(found);
          }
        }
      }
      definitions.add(new Definition(stage, own, declaration(stage, produced), known));
    }
    return definitions;
  }

  /** The values that a stage's code may get for each key. */
  private Map<String, List<String>> parameters(Stage stage) {
    Map<String, List<String>> values = new HashMap<>();
    for (Step step : stage.steps()) {
      for (Map.Entry<String, String> parameter : step.parameters().entrySet()) {
        List<String> all = values.getOrDefault(parameter.getKey(), new ArrayList<>());
        all.add(parameter.getValue());
        values.put(parameter.getKey(), all);
      }
    }
    for (Map.Entry<String, String> setting : settings.entrySet()) {
      values.putIfAbsent(setting.getKey(), List.of(setting.getValue()));
    }
    return values;
  }

  /**
   * Lets a stage's tasks at the static fields that they fill. Close the result when they have
   * ended.
   *
   * @param sideInputs the version of each side input, by its name
   */
  public StaticGuard guard(Definition definition, Map<String, String> sideInputs, String period)
      throws IOException, InterruptedException {
    Map<String, String> parameters = new HashMap<>(Map.of(StaticField.PERIOD, period));
    parameters(definition.stage()).forEach((key, values) -> parameters.put(key, values.toString()));
    return fingerprinter()
        .guard(definition.stage().name(), definition.code(), sideInputs, parameters);
  }

  private String inputPaths(Stage stage) {
    StringBuilder paths = new StringBuilder();
    for (Dataset input : stage.inputs()) {
      paths.append(input.location() instanceof Location.Intermediate ? work.path() : "");
      paths.append('\0').append(input.name()).append('\0');
    }
    return paths.toString();
  }

  public synchronized void noteWhatTasksLeft() {
    if (fingerprinter != null) {
      fingerprinter.noteWhatTasksLeft();
    }
  }

  private Map<String, String> declaration(Stage stage, Map<Dataset, Fingerprint> produced)
      throws IOException {
    Map<String, String> declaration = new TreeMap<>();
    for (Map.Entry<String, String> parameter : stage.parameters().entrySet()) {
      declaration.put("parameter " + parameter.getKey(), value(parameter.getValue()));
    }
    if (stage.version() != null) {
      declaration.put("its version", value(stage.version()));
    }
    declaration.put("its keys or steps", value(stage.keys()));
    declaration.put("a schema", value(stage.schemas()));
    StringBuilder formats = new StringBuilder();
    for (Dataset output : stage.outputs()) {
      formats.append(format(output, produced.get(output))).append('\n');
    }
    declaration.put("an output's format", value(formats.toString()));
    return declaration;
  }

  /** The fingerprint of an output's format; null if Tap stores the output in its own way. */
  private @Nullable Fingerprint formatOf(Dataset output) throws IOException {
    return output.location() instanceof Location.Files
        ? connector(OutputLocations.format(output).format())
        : null;
  }

  private static String format(Dataset output, @Nullable Fingerprint format) {
    if (format == null || !(output.location() instanceof Location.Files files)) {
      return "stored by Tap";
    }
    return format.digest()
        + OutputLocations.format(output).extension()
        + " "
        + files.partitionFields()
        + (files.maxParts() > 0 ? " " + files.maxParts() : "");
  }

  /** Returns a digest of all that decides how an output's rows become bytes. */
  public String layout(Dataset output) throws IOException {
    return value(format(output, formatOf(output)) + "\n" + output.type().signature());
  }

  public synchronized String value(Object value) throws IOException {
    return fingerprinter().digest(value);
  }

  /** Returns the fingerprint of the code and options of a format, source or sink. */
  public synchronized Fingerprint connector(Object connector) throws IOException {
    return fingerprinter().ofConnector(connector);
  }

  /** Returns why a stage's build can never be up to date, given the agent that its tasks met. */
  public Optional<String> unseenAgent(Stage stage, String agent) {
    return stage.version() != null || program.isVouched(agent)
        ? Optional.empty()
        : Optional.of(Agents.describe(agent, "the cluster").message());
  }

  public synchronized void saveCache() {
    if (fingerprinter != null) {
      fingerprinter.saveCache();
    }
  }
}

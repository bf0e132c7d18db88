package tap.internal.build;

import java.time.Clock;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tap.TimePeriod;
import tap.internal.build.resolve.Reason;
import tap.internal.plan.Stage;
import tap.internal.plan.Step;
import tap.internal.storage.Storages;

/** How to run a plan. */
public final class Settings implements Cloneable {
  private boolean dryRun;
  private boolean verify;
  private boolean explain;
  private boolean forceAll;
  private Set<String> forced = Set.of();
  private String engine = "local";
  private int threads = Runtime.getRuntime().availableProcessors();
  private long memory;
  private @Nullable String workDir;
  private Map<String, String> properties = Map.of();
  private @Nullable Storages storages;
  private Clock clock = Clock.systemUTC();
  private long splitBytes;
  private @Nullable TimePeriod timePeriod;
  private boolean periodCaptured;
  private Map<String, HeldBackException> heldBack = Map.of();
  private Map<String, Reason> staleBecause = Map.of();
  private boolean reading;
  private long keepBytes = 2L << 30;
  private List<String> userPackages = List.of();
  private List<String> vouched = List.of();

  private Settings() {}

  /** Returns a builder that holds the defaults. */
  public static Builder builder() {
    return new Builder(new Settings());
  }

  /** Returns a builder that holds these settings. */
  public Builder toBuilder() {
    return new Builder(copy());
  }

  Settings asDryRun() {
    return toBuilder().dryRun(true).build();
  }

  /** Whether to decide and report, but write nothing. */
  public boolean dryRun() {
    return dryRun || verify;
  }

  /** Whether, in a dry run, to recompute the phases that are up to date and compare their rows. */
  public boolean verify() {
    return verify;
  }

  /** Whether to print how each phase is run. */
  public boolean explain() {
    return explain;
  }

  /** Whether to run every phase, stale or not. */
  public boolean forceAll() {
    return forceAll;
  }

  /** The names of phases to run, stale or not. */
  public Set<String> forced() {
    return forced;
  }

  /** Whether a stage is to run, stale or not. */
  public boolean forces(Stage stage) {
    boolean any = forceAll || forced.contains(stage.name());
    for (Step step : stage.steps()) {
      any |= forced.contains(step.name());
    }
    return any;
  }

  /** The stages that must not start, by name, and why not. */
  Map<String, HeldBackException> heldBack() {
    return heldBack;
  }

  /** The stages that a dry run takes to be stale, by name, as an earlier period would run. */
  Map<String, Reason> staleBecause() {
    return staleBecause;
  }

  /** The name of the engine. */
  public String engine() {
    return engine;
  }

  /** How many tasks run at once. */
  public int threads() {
    return threads;
  }

  /** The engine's budget in bytes; 0 takes it from the heap's size. */
  public long memory() {
    return memory;
  }

  /** The work folder; null for {@code .tap/NAME} beside the first file output. */
  public @Nullable String workDir() {
    return workDir;
  }

  /** The {@code -D} settings. */
  public Map<String, String> properties() {
    return properties;
  }

  /** Where paths lead. Unless given, these are the standard storages. */
  public synchronized Storages storages() {
    if (storages == null) {
      storages = Storages.standard(properties);
    }
    return storages;
  }

  /** The source of the times in results and manifests. */
  public Clock clock() {
    return clock;
  }

  /** The most input that one task reads; 0 for the standard size. */
  public long splitBytes() {
    return splitBytes;
  }

  /** The period of a scheduled run. */
  public @Nullable TimePeriod timePeriod() {
    return timePeriod;
  }

  /** The label of that period, such as {@code 2026-12-30}, or "". */
  public String period() {
    return timePeriod == null ? "" : timePeriod.toString();
  }

  /** Whether the declaration asked for the period, so that any phase may depend on it. */
  public boolean periodCaptured() {
    return periodCaptured;
  }

  /**
   * Whether the plan is only a part of the pipeline, as for {@code tap.read}. The intermediates
   * outside it stay.
   */
  public boolean reading() {
    return reading;
  }

  /** The most disk space for work kept file by file; 0 keeps none. */
  public long keepBytes() {
    return keepBytes;
  }

  /** The packages of the libraries that the user vouches for. */
  public List<String> vouched() {
    return vouched;
  }

  /** The packages that are the user's own, besides those of the main class's organisation. */
  public List<String> userPackages() {
    return userPackages;
  }

  private Settings copy() {
    try {
      return (Settings) clone();
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }

  /** Collects settings. Each method sets the value of its name. */
  public static final class Builder {
    private final Settings draft;

    private Builder(Settings draft) {
      this.draft = draft;
    }

    public Builder explain(boolean explain) {
      draft.explain = explain;
      return this;
    }

    public Builder verify(boolean verify) {
      draft.verify = verify;
      return this;
    }

    public Builder dryRun(boolean dryRun) {
      draft.dryRun = dryRun;
      return this;
    }

    public Builder forceAll(boolean forceAll) {
      draft.forceAll = forceAll;
      return this;
    }

    public Builder forced(Collection<String> forced) {
      draft.forced = Set.copyOf(forced);
      return this;
    }

    public Builder engine(String engine) {
      draft.engine = engine;
      return this;
    }

    public Builder threads(int threads) {
      draft.threads = threads;
      return this;
    }

    public Builder memory(long memory) {
      draft.memory = memory;
      return this;
    }

    public Builder workDir(@Nullable String workDir) {
      draft.workDir = workDir;
      return this;
    }

    public Builder properties(Map<String, String> properties) {
      draft.properties = Map.copyOf(properties);
      return this;
    }

    public Builder storages(Storages storages) {
      draft.storages = storages;
      return this;
    }

    public Builder clock(Clock clock) {
      draft.clock = clock;
      return this;
    }

    public Builder splitBytes(long splitBytes) {
      draft.splitBytes = splitBytes;
      return this;
    }

    public Builder timePeriod(@Nullable TimePeriod timePeriod) {
      draft.timePeriod = timePeriod;
      return this;
    }

    public Builder periodCaptured(boolean periodCaptured) {
      draft.periodCaptured = periodCaptured;
      return this;
    }

    public Builder heldBack(Map<String, HeldBackException> heldBack) {
      draft.heldBack = Map.copyOf(heldBack);
      return this;
    }

    public Builder staleBecause(Map<String, Reason> staleBecause) {
      draft.staleBecause = Map.copyOf(staleBecause);
      return this;
    }

    public Builder reading(boolean reading) {
      draft.reading = reading;
      return this;
    }

    public Builder keepBytes(long keepBytes) {
      draft.keepBytes = keepBytes;
      return this;
    }

    public Builder vouched(List<String> packages) {
      draft.vouched = List.copyOf(packages);
      return this;
    }

    public Builder userPackages(List<String> userPackages) {
      draft.userPackages = List.copyOf(userPackages);
      return this;
    }

    public Settings build() {
      return draft.copy();
    }
  }
}

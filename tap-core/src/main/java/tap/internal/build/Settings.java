package tap.internal.build;

import java.time.Clock;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tap.internal.storage.Storages;

/**
 * How to run a plan.
 *
 * @param dryRun decide and report, but write nothing
 * @param forceAll run every phase, stale or not
 * @param forced the names of phases to run, stale or not
 * @param engine {@code local} or {@code hadoop}
 * @param threads how many tasks run at once
 * @param memory the engine's budget in bytes; 0 takes it from the heap's size
 * @param workDir the work folder; null for {@code .tap/NAME} beside the first file output
 * @param properties the {@code -D} settings
 * @param storages where paths lead
 * @param clock the source of the times in results and manifests
 * @param splitBytes the most input that one task reads; 0 for the standard size
 * @param period the period of a scheduled run, such as {@code 2026-12-30}, or "". Runs for
 *     different periods keep their own files in a partitioned output that they share
 * @param reading the run serves {@code tap.read}, so its plan is only a part of the pipeline and
 *     the intermediates outside it stay
 * @param keepBytes the most disk space for work kept file by file; 0 keeps none
 * @param userPackages the packages that hold the user's code in a jar that also holds libraries
 */
public record Settings(
    boolean dryRun,
    boolean forceAll,
    Set<String> forced,
    String engine,
    int threads,
    long memory,
    @Nullable String workDir,
    Map<String, String> properties,
    Storages storages,
    Clock clock,
    long splitBytes,
    String period,
    boolean reading,
    long keepBytes,
    List<String> userPackages) {

  Settings asDryRun() {
    return new Settings(
        true,
        forceAll,
        forced,
        engine,
        threads,
        memory,
        workDir,
        properties,
        storages,
        clock,
        splitBytes,
        period,
        reading,
        keepBytes,
        userPackages);
  }

  /** Returns a builder that holds the defaults. */
  public static Builder builder() {
    return new Builder();
  }

  /** Collects settings. Each method sets the component of its name. */
  public static final class Builder {
    private boolean dryRun;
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
    private String period = "";
    private boolean reading;
    private long keepBytes = 2L << 30;
    private List<String> userPackages = List.of();

    private Builder() {}

    public Builder dryRun(boolean dryRun) {
      this.dryRun = dryRun;
      return this;
    }

    public Builder forceAll(boolean forceAll) {
      this.forceAll = forceAll;
      return this;
    }

    public Builder forced(Collection<String> forced) {
      this.forced = Set.copyOf(forced);
      return this;
    }

    public Builder engine(String engine) {
      this.engine = engine;
      return this;
    }

    public Builder threads(int threads) {
      this.threads = threads;
      return this;
    }

    public Builder memory(long memory) {
      this.memory = memory;
      return this;
    }

    public Builder workDir(@Nullable String workDir) {
      this.workDir = workDir;
      return this;
    }

    public Builder properties(Map<String, String> properties) {
      this.properties = Map.copyOf(properties);
      return this;
    }

    public Builder storages(Storages storages) {
      this.storages = storages;
      return this;
    }

    public Builder clock(Clock clock) {
      this.clock = clock;
      return this;
    }

    public Builder splitBytes(long splitBytes) {
      this.splitBytes = splitBytes;
      return this;
    }

    public Builder period(String period) {
      this.period = period;
      return this;
    }

    public Builder reading(boolean reading) {
      this.reading = reading;
      return this;
    }

    public Builder keepBytes(long keepBytes) {
      this.keepBytes = keepBytes;
      return this;
    }

    public Builder userPackages(List<String> userPackages) {
      this.userPackages = List.copyOf(userPackages);
      return this;
    }

    /** Returns the settings. Unless given, the storages are the standard ones. */
    public Settings build() {
      return new Settings(
          dryRun,
          forceAll,
          forced,
          engine,
          threads,
          memory,
          workDir,
          properties,
          storages != null ? storages : Storages.standard(properties),
          clock,
          splitBytes,
          period,
          reading,
          keepBytes,
          userPackages);
    }
  }
}

package tap.internal.build;

import java.io.IOException;
import java.time.Duration;
import tap.internal.plan.Plan;

/** What the parts of one run share. Whatever needs closing is opened only when first used. */
final class RunContext {
  private final Plan plan;
  private final Settings settings;
  private final Events events;
  private final WorkFolder work;
  private final Digests digests;
  private final Locks locks;
  private final Scratch scratch;
  private final Sinks sinks;
  private final Engines engines;

  RunContext(Plan plan, Settings settings, RunListener listener) {
    this.plan = plan;
    this.settings = settings;
    this.events = new Events(listener);
    this.work = new WorkFolder(plan, settings);
    this.digests = new Digests(plan, settings, work);
    this.locks = new Locks(plan.name(), settings.storages(), events);
    this.scratch = new Scratch(work);
    this.sinks = new Sinks(plan, settings, work, digests);
    this.engines = new Engines(plan, settings);
  }

  Plan plan() {
    return plan;
  }

  Settings settings() {
    return settings;
  }

  Events events() {
    return events;
  }

  WorkFolder work() {
    return work;
  }

  Digests digests() {
    return digests;
  }

  Locks locks() {
    return locks;
  }

  Scratch scratch() {
    return scratch;
  }

  Sinks sinks() {
    return sinks;
  }

  Engines engines() {
    return engines;
  }

  /** Returns how long interrupted phases get to stop. A cluster must be told to kill its jobs. */
  Duration patience() {
    return Duration.ofSeconds(engines.isLocal() ? 2 : 20);
  }

  /** Stops the engine, removes the spills and releases the locks. */
  void close() {
    try (locks;
        scratch;
        engines) {
      // Closed in the reverse order.
    } catch (IOException | RuntimeException e) {
      events.notice("Could not tidy up after the run: " + e);
    }
  }
}

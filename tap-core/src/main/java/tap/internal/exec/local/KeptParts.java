package tap.internal.exec.local;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tap.internal.exec.Job;
import tap.internal.exec.StageResult;
import tap.internal.exec.reuse.Entry;
import tap.internal.exec.reuse.EntryWriter;
import tap.internal.exec.reuse.KeptStore;
import tap.internal.exec.reuse.Span;
import tap.internal.exec.reuse.Spans;
import tap.internal.exec.task.MapTask;
import tap.internal.files.PartFiles;
import tap.internal.storage.LocalStorage;

/** Runs a map-only job, linking in the parts that were kept for units whose files are unchanged. */
final class KeptParts {
  private static final Pattern PART = Pattern.compile("(.*part-)(\\d{5,})([^/]*)", Pattern.DOTALL);

  private final LocalJob local;
  private final Job job;
  private final KeptStore store;
  private final List<Path> folders = new ArrayList<>();
  private final List<Span> spans = new ArrayList<>();
  private final Map<Integer, EntryWriter> mapped = new ConcurrentHashMap<>();

  KeptParts(LocalJob local, KeptStore store) throws IOException {
    this.local = local;
    this.job = local.job;
    this.store = store;
    folders.add(LocalStorage.toPath(job.output().folder()));
    for (Job.Outlet outlet : job.further()) {
      folders.add(LocalStorage.toPath(outlet.files().folder()));
    }
    Spans names = new Spans(job);
    for (Job.Unit unit : job.units()) {
      spans.add(names.leaf(unit.slices()));
    }
    spans.forEach(span -> store.need(span.key()));
  }

  static boolean suits(Job job) {
    return job.shuffle() == null
        && job.output().storages().isLocal(job.output().folder())
        && job.further().stream()
            .allMatch(outlet -> outlet.files().storages().isLocal(outlet.files().folder()));
  }

  StageResult run() throws IOException, InterruptedException {
    local.forEach(job.units().size(), this::restoreOrMap);
    try {
      keep();
    } catch (IOException cannotKeep) {
      // The output is whole. The next run maps these units again.
    }
    List<Job.Slice> read = new ArrayList<>();
    mapped.keySet().forEach(unit -> read.addAll(job.units().get(unit).slices()));
    return local.result(read);
  }

  private void restoreOrMap(int number) throws IOException {
    Job.Unit unit = job.units().get(number);
    Entry kept = store.find(spans.get(number));
    if (kept != null && restore(kept, unit.part())) {
      local.count(kept.result());
      local.read(unit.bytes());
      return;
    }
    try (MapTask task = new MapTask(job, local.host, null)) {
      task.run(unit, local::read);
      StageResult counted = task.finish();
      EntryWriter writer = store.create(spans.get(number));
      writer.note(counted, task.factsRead());
      mapped.put(number, writer);
      local.count(counted);
    }
  }

  /** False, with nothing left behind, if a part has gone since the entry was checked. */
  private boolean restore(Entry kept, int number) throws IOException {
    String padded = PartFiles.number(number);
    List<Path> linked = new ArrayList<>();
    try {
      for (Entry.Part part : kept.parts()) {
        Path name = folders.get(part.output()).resolve(part.prefix() + padded + part.suffix());
        Files.createDirectories(Objects.requireNonNull(name.getParent()));
        linked.add(name);
        KeptStore.link(kept.partFile(linked.size() - 1), name);
      }
      return true;
    } catch (IOException gone) {
      for (Path name : linked) {
        Files.deleteIfExists(name);
      }
      return false;
    }
  }

  private void keep() throws IOException {
    for (int output = 0; output < folders.size(); output++) {
      Path folder = folders.get(output);
      for (Path file : filesIn(folder)) {
        Matcher name = PART.matcher(folder.relativize(file).toString());
        if (!name.matches()) {
          return;
        }
        EntryWriter writer = mapped.get(Integer.parseInt(name.group(2)));
        if (writer != null) {
          writer.keepPart(output, name.group(1), name.group(3), file);
        }
      }
    }
    for (EntryWriter writer : mapped.values()) {
      writer.commit();
    }
  }

  private static List<Path> filesIn(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> tree = Files.walk(folder)) {
      return tree.filter(Files::isRegularFile).toList();
    }
  }
}

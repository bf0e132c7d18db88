package tap.internal.exec.task;

import org.jspecify.annotations.Nullable;
import tap.BaseMapper;
import tap.internal.exec.Job;
import tap.type.RecordType;

/** One task's copy of a mapper, and its context. */
final class MapperContext extends OperatorContext {
  private final BaseMapper<Object, Object> mapper;
  private final @Nullable RecordType<?> out;

  @SuppressWarnings("unchecked")
  MapperContext(TaskState task, Job.Mapping mapping, Downstream next) {
    super(task, mapping.scope(), mapping.output(), mapping.writes(), next);
    mapper = (BaseMapper<Object, Object>) create(mapping.code());
    out = mapping.code().out();
  }

  void open() {
    try {
      mapper.setup(this);
    } catch (Throwable e) {
      throw fail(e);
    }
  }

  @SuppressWarnings("NullAway") // Null only where the record type allows it.
  void accept(@Nullable Object in) {
    try {
      if (out == null) {
        mapper.map(in, this);
      } else {
        mapper.map(in, out.newInstance(), this);
      }
    } catch (Throwable e) {
      throw fail(e);
    }
  }

  void close() {
    try {
      mapper.cleanup(this);
    } catch (Throwable e) {
      throw fail(e);
    }
  }
}

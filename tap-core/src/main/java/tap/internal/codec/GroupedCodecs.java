package tap.internal.codec;

import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.type.BoundKey;
import tap.type.Kind;
import tap.type.RecordType;

/** Picks the grouped codec for a type and key. */
final class GroupedCodecs {
  private GroupedCodecs() {}

  private static final Cache<GroupedCodec<?>> CACHE = new Cache<>();

  static GroupedCodec<?> of(RecordType<?> type, BoundKey<?, ?> key) {
    GroupFields group = new GroupFields(type, key);
    return CACHE.get(List.of(type, group.shape()), () -> create(type, group));
  }

  private static GroupedCodec<?> create(RecordType<?> type, GroupFields group) {
    if (group.isWholeRecord()) {
      return new InKey(type, group);
    }
    if (type.kind() != Kind.RECORD || type.isNullable()) {
      return new Whole(Codecs.of(type), group);
    }
    return type.isPlainClass()
        ? ClassCodecs.grouped(type, group)
        : new ByField(new FieldsCodec(type, new Codecs(), group.fields()), group);
  }

  private record InKey(RecordType<?> type, GroupFields fields) implements GroupedCodec<Object> {
    @Override
    public void write(Object record, ByteSink out) {
      if (!type.isNullable()) {
        Checks.present(type, record);
      }
    }

    @Override
    public @Nullable Object[] readGroup(ByteSource groupKey) {
      return fields.read(groupKey);
    }

    @Override
    @SuppressWarnings("NullAway") // Null only where null was written.
    public Object read(@Nullable Object[] group, ByteSource in) {
      return group[0];
    }
  }

  private record Whole(Codec<Object> codec, GroupFields fields) implements GroupedCodec<Object> {
    @Override
    public void write(Object record, ByteSink out) {
      codec.write(record, out);
    }

    @Override
    public @Nullable Object[] readGroup(ByteSource groupKey) {
      return fields.read(groupKey);
    }

    @Override
    public Object read(@Nullable Object[] group, ByteSource in) {
      return codec.read(in);
    }
  }

  private record ByField(FieldsCodec codec, GroupFields fields) implements GroupedCodec<Object> {
    @Override
    public void write(Object record, ByteSink out) {
      codec.write(record, out);
    }

    @Override
    public @Nullable Object[] readGroup(ByteSource groupKey) {
      return fields.read(groupKey);
    }

    @Override
    public Object read(@Nullable Object[] group, ByteSource in) {
      return codec.read(group, in);
    }
  }
}

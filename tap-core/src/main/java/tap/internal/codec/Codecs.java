package tap.internal.codec;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tap.type.Kind;
import tap.type.RecordType;

/** Builds the codec of a type from those of its parts. */
final class Codecs {
  private static final Cache<Codec<Object>> CACHE = new Cache<>();

  /** The records being built, for the fields that refer back to them. */
  private final Map<RecordType<?>, Recursive> open = new HashMap<>();

  private final Map<RecordType<?>, Codec<Object>> built = new HashMap<>();

  static Codec<Object> of(RecordType<?> type) {
    return CACHE.get(type, () -> new Codecs().root(type));
  }

  private Codec<Object> root(RecordType<?> type) {
    if (type.isNullable()) {
      return part(type);
    }
    return type.kind() == Kind.RECORD ? present(type) : new NonNull(type, present(type));
  }

  /** Any part may be null, even where a schema forbids it: only a file has to refuse that. */
  Codec<Object> part(RecordType<?> type) {
    return type.kind() == Kind.ANY || type.kind() == Kind.STRING
        ? present(type)
        : new OrNull(present(type));
  }

  private Codec<Object> present(RecordType<?> type) {
    return switch (type.kind()) {
      case ANY -> new AnyCodec();
      case RECORD -> record(type.nonNull());
      case LIST, SET, ARRAY -> new Elements(type, part(type.element()));
      case MAP -> new Entries(type, part(type.mapKey()), part(type.mapValue()));
      case UNION -> new Branches(type, type.branches().stream().map(this::present).toList());
      default -> ScalarCodec.of(type);
    };
  }

  private Codec<Object> record(RecordType<?> type) {
    Codec<Object> known = built.containsKey(type) ? built.get(type) : open.get(type);
    if (known != null) {
      return known;
    }
    Recursive back = new Recursive(type);
    open.put(type, back);
    Codec<Object> codec =
        type.isPlainClass()
            ? ClassCodecs.codec(type, this)
            : new FieldsCodec(type, this, new int[0]);
    back.target = codec;
    built.put(type, codec);
    return codec;
  }

  /** Writes a value one level further down, refusing what is nested without end. */
  static void writeNested(RecordType<?> type, Codec<Object> codec, Object value, ByteSink out) {
    try {
      Checks.depth(type, ++out.depth);
      codec.write(value, out);
    } finally {
      out.depth--;
    }
  }

  private static final class Recursive implements Codec<Object> {
    private final RecordType<?> type;
    private volatile @Nullable Codec<Object> target;

    Recursive(RecordType<?> type) {
      this.type = type;
    }

    @Override
    public void write(Object value, ByteSink out) {
      writeNested(type, requireNonNull(target), value, out);
    }

    @Override
    public Object read(ByteSource in) {
      return requireNonNull(target).read(in);
    }
  }

  private record NonNull(RecordType<?> type, Codec<Object> present) implements Codec<Object> {
    @Override
    public void write(Object value, ByteSink out) {
      present.write(Checks.present(type, value), out);
    }

    @Override
    public Object read(ByteSource in) {
      return present.read(in);
    }
  }

  private record OrNull(Codec<Object> present) implements Codec<Object> {
    @Override
    public void write(@Nullable Object value, ByteSink out) {
      out.writeBoolean(value != null);
      if (value != null) {
        present.write(value, out);
      }
    }

    @Override
    @SuppressWarnings("NullAway") // The type is nullable.
    public Object read(ByteSource in) {
      return in.readBoolean() ? present.read(in) : null;
    }
  }

  private record Elements(RecordType<?> type, Codec<Object> element) implements Codec<Object> {
    @Override
    public void write(Object value, ByteSink out) {
      Collection<?> elements = type.elements(value);
      out.writeVarInt(elements.size());
      for (Object each : elements) {
        element.write(each, out);
      }
    }

    @Override
    public Object read(ByteSource in) {
      int size = in.readVarInt();
      List<Object> elements = new ArrayList<>(size);
      for (int i = 0; i < size; i++) {
        elements.add(element.read(in));
      }
      return type.collect(elements);
    }
  }

  private record Entries(RecordType<?> type, Codec<Object> key, Codec<Object> value)
      implements Codec<Object> {
    @Override
    public void write(Object map, ByteSink out) {
      type.check(map);
      out.writeVarInt(((Map<?, ?>) map).size());
      for (Map.Entry<?, ?> entry : ((Map<?, ?>) map).entrySet()) {
        key.write(entry.getKey(), out);
        value.write(entry.getValue(), out);
      }
    }

    @Override
    public Object read(ByteSource in) {
      Map<@Nullable Object, @Nullable Object> map = type.newMap();
      for (int left = in.readVarInt(); left > 0; left--) {
        map.put(key.read(in), value.read(in));
      }
      return map;
    }
  }

  private record Branches(RecordType<?> type, List<Codec<Object>> branches)
      implements Codec<Object> {
    @Override
    public void write(Object value, ByteSink out) {
      int index = type.branchIndex(value);
      out.writeVarInt(index);
      branches.get(index).write(value, out);
    }

    @Override
    public Object read(ByteSource in) {
      return branches.get(in.readVarInt()).read(in);
    }
  }
}

package tap.formats.internal.nested;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tap.internal.format.BadValue;
import tap.internal.format.FieldNames;
import tap.internal.type.Projection;
import tap.type.Field;
import tap.type.RecordType;

/** Which keys the objects in some records have, for each record type that they are read as. */
final class KeySurvey {
  /** Enough for a message. */
  private static final int MOST_STRAYS = 50;

  /** What the objects of one record type have shown. */
  static final class Seen {
    final RecordType<?> type;

    /** For each field of the declared type, the best that any key has fitted it. */
    final FieldNames.@Nullable Fit[] fits;

    /** Some of the keys that filled no field. */
    final Set<String> strays = new LinkedHashSet<>();

    /** The keys that could have filled a field, but stood beside a better one. */
    final Set<String> displaced = new HashSet<>();

    long objects;
    private final KeyBindings bindings;
    private final Set<String> spellings = new HashSet<>();
    private KeyBindings.@Nullable Binding last;

    private Seen(RecordType<?> type) {
      this.type = type;
      this.fits = new FieldNames.Fit[type.storedFields().size()];
      this.bindings = new KeyBindings(type, FieldNames.Veto.NONE);
      for (Field field : type.fields()) {
        FieldNames.spellings(field).forEach(name -> spellings.add(FieldNames.loose(name)));
      }
    }

    @SuppressWarnings("ReferenceEquality")
    private void add(KeyBindings.Binding binding) {
      objects++;
      if (binding == last) {
        return;
      }
      last = binding;
      type.fields().forEach(field -> add(field, binding.match().fit(field)));
      for (String key : binding.match().unbound()) {
        if (strays.size() < MOST_STRAYS) {
          strays.add(key);
        }
        if (spellings.contains(FieldNames.loose(key.substring(key.indexOf('/') + 1)))
            || spellings.contains(FieldNames.loose(key))) {
          displaced.add(key);
        }
      }
    }

    private void add(Field field, FieldNames.@Nullable Fit fit) {
      FieldNames.Fit best = fits[field.index()];
      if (fit != null && (best == null || fit.compareTo(best) < 0)) {
        fits[field.index()] = fit;
      }
    }
  }

  private final RecordType<?> root;
  private final Map<RecordType<?>, Seen> seen = new LinkedHashMap<>();

  KeySurvey(RecordType<?> type) {
    this.root = Projection.declared(type);
    register(root);
  }

  private void register(RecordType<?> type) {
    switch (type.kind()) {
      case RECORD -> {
        if (!seen.containsKey(type.nonNull())) {
          seen.put(type.nonNull(), new Seen(type.nonNull()));
          type.fields().forEach(field -> register(field.type()));
        }
      }
      case LIST, SET, ARRAY -> register(type.element());
      case MAP -> register(type.mapValue());
      case UNION -> type.branches().forEach(this::register);
      default -> {}
    }
  }

  /** One for each record type inside the type, the outermost first. */
  Collection<Seen> all() {
    return seen.values();
  }

  @Nullable Seen of(RecordType<?> type) {
    return seen.get(type.nonNull());
  }

  void add(NestedValue record) {
    add(root, record);
  }

  private void add(RecordType<?> type, NestedValue node) {
    if (node instanceof NestedValue.Items items && type.kind().hasElements()) {
      items.items().forEach(item -> add(type.element(), item));
    } else if (node instanceof NestedValue.Entries entries) {
      switch (type.kind()) {
        case RECORD -> addFields(type, entries);
        case MAP -> entries.values().forEach(value -> add(type.mapValue(), value));
        case UNION -> {
          RecordType<?> branch = Unions.wrappedBranch(type, entries);
          if (branch != null) {
            add(branch, entries.values().get(0));
          }
        }
        default -> {}
      }
    }
  }

  private void addFields(RecordType<?> type, NestedValue.Entries entries) {
    Seen own = requireNonNull(of(type));
    try {
      KeyBindings.Binding binding = own.bindings.of(entries.keys());
      own.add(binding);
      for (Field field : type.fields()) {
        int position = binding.positions()[field.index()];
        if (position != FieldNames.ABSENT) {
          add(field.type(), entries.values().get(position));
        }
      }
    } catch (BadValue ambiguous) {
      // The run reports or rejects this record. Until then, no field is known to be absent.
      type.fields().forEach(field -> own.add(field, FieldNames.Fit.UNQUALIFIED));
    }
  }
}

package tap.formats.internal.nested;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tap.formats.internal.nested.NestedValue.Form;
import tap.internal.format.NumberParser;
import tap.type.RecordType;

/**
 * All the values seen at one place in JSON or EDN records, and the plainest type that holds them.
 */
public final class TypeInference {
  /** Objects with more distinct keys than this are data, such as counts by word, not records. */
  private static final int MOST_FIELDS = 1_000;

  /** But a table is as wide as its first row, up to this. */
  private static final int MOST_COLUMNS = 20_000;

  /** The most keys of all inner objects together. */
  private static final int MOST_INNER_FIELDS = 10_000;

  /** Deeper values are of any type, since a type may not nest as deep as a value may. */
  private static final int DEEPEST = 32;

  private static final Set<String> NOT_FINITE = Set.of("NaN", "Infinity", "-Infinity");
  private static final Set<Class<?>> NUMBERS =
      Set.of(Long.class, BigInteger.class, Double.class, BigDecimal.class);

  private final Set<Class<?>> classes = new HashSet<>();
  private final Map<String, TypeInference> fields = new LinkedHashMap<>();
  private @Nullable TypeInference element;
  private int mostFields = MOST_FIELDS;
  private boolean isMap;
  private boolean hasNull;
  private boolean hasNotFinite;
  private boolean hasNotFiniteText;
  private boolean beyondDouble;

  private final TypeInference top;
  private final int depth;

  /** Counted at the top. */
  private int innerFields;

  public TypeInference() {
    this.top = this;
    this.depth = 0;
  }

  private TypeInference(TypeInference outer) {
    this.top = outer.top;
    this.depth = outer.depth + 1;
  }

  public void add(NestedValue node) {
    if (depth == DEEPEST) {
      classes.add(Object.class);
    } else if (node instanceof NestedValue.Items items) {
      classes.add(items.isSet() ? Set.class : List.class);
      element = element == null ? new TypeInference(this) : element;
      items.items().forEach(element::add);
    } else if (node instanceof NestedValue.Entries entries) {
      classes.add(Map.class);
      addEntries(entries);
    } else {
      addScalar((NestedValue.Scalar) node);
    }
  }

  private void addEntries(NestedValue.Entries entries) {
    if (depth == 0 && fields.isEmpty()) {
      mostFields = Math.max(MOST_FIELDS, Math.min(entries.keys().size(), MOST_COLUMNS));
    }
    for (int i = 0; i < entries.keys().size() && !isMap; i++) {
      if (entries.keys().get(i) instanceof NestedValue.Scalar key
          && key.form() == Form.TEXT
          && (fields.containsKey(key.text()) || admitsField())) {
        fields
            .computeIfAbsent(key.text(), unused -> new TypeInference(this))
            .add(entries.values().get(i));
      } else {
        isMap = true;
        fields.clear();
      }
    }
  }

  private boolean admitsField() {
    if (fields.size() >= mostFields || (depth > 0 && top.innerFields == MOST_INNER_FIELDS)) {
      return false;
    }
    top.innerFields += depth > 0 ? 1 : 0;
    return true;
  }

  private void addScalar(NestedValue.Scalar scalar) {
    if (scalar.form() == Form.NULL) {
      hasNull = true;
    } else if (scalar.form() == Form.TEXT && NOT_FINITE.contains(scalar.text())) {
      hasNotFiniteText = true;
    } else {
      classes.add(NodeBinder.classOf(scalar));
      if (scalar.form() == Form.NUMBER) {
        hasNotFinite |= !NumberParser.isPlain(scalar.text());
        beyondDouble |= !NumberParser.fitsDouble(scalar.text());
      }
    }
  }

  /** Whether no value was seen. */
  public boolean isEmpty() {
    return classes.isEmpty() && !hasNull && !hasNotFiniteText;
  }

  public RecordType<?> type() {
    RecordType<?> type = typeWithoutNull();
    return hasNull ? type.nullable() : type;
  }

  private RecordType<?> typeWithoutNull() {
    if (classes.isEmpty() || classes.equals(Set.of(String.class))) {
      return RecordType.of(String.class);
    }
    if (NUMBERS.containsAll(classes)) {
      return numberType();
    }
    if (depth == DEEPEST || classes.size() > 1 || hasNotFiniteText) {
      return RecordType.any();
    }
    if (element != null) {
      return classes.contains(Set.class)
          ? RecordType.setOf(element.type())
          : RecordType.listOf(element.type());
    }
    return classes.contains(Map.class) ? objectType() : RecordType.of(classes.iterator().next());
  }

  private RecordType<?> numberType() {
    boolean fractions = classes.contains(Double.class) || classes.contains(BigDecimal.class);
    if (!fractions) {
      return hasNotFiniteText
          ? RecordType.any()
          : classes.contains(BigInteger.class)
              ? RecordType.of(BigInteger.class)
              : RecordType.of(Long.class);
    }
    if (!beyondDouble && !classes.contains(BigDecimal.class)) {
      return RecordType.of(Double.class);
    }
    return hasNotFinite || hasNotFiniteText ? RecordType.any() : RecordType.of(BigDecimal.class);
  }

  private RecordType<?> objectType() {
    if (isMap || fields.isEmpty()) {
      RecordType<?> key = isMap ? RecordType.any() : RecordType.of(String.class);
      return RecordType.mapOf(key, RecordType.any());
    }
    List<RecordType<?>> types = new ArrayList<>();
    fields.values().forEach(field -> types.add(field.type()));
    return RecordType.tuple(List.copyOf(fields.keySet()), types);
  }
}

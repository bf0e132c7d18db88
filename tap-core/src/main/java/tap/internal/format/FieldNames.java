package tap.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tap.format.FormatException;
import tap.internal.type.Projection;
import tap.internal.type.avro.AvroDefaults;
import tap.internal.type.avro.AvroNames;
import tap.type.Field;
import tap.type.RecordType;

/**
 * Matches the names in an input (columns, keys, folders or a schema's fields) with the fields of a
 * record type. Every format and connector binds names through this class.
 */
public final class FieldNames {
  /** The position of a field that no name fills. */
  public static final int ABSENT = -1;

  /** Beyond this many names, Avro's respelling of them is not tried. */
  private static final int MOST_RESPELLED = 10_000;

  /** How well a name fits a field, from best to worst. */
  public enum Fit {
    /** The field's stored name. */
    EXACT,
    /** One of its aliases. */
    ALIAS,
    /**
     * Its Java name beside an {@code @AvroName}, or a name that Avro's schemas spell as the field.
     */
    RESPELLED,
    /**
     * Another letter case, or other separators between the words: {@code doc_id}, {@code Doc ID}.
     */
    SIMILAR,
    /** The same letters and digits, among other signs: {@code _id}, {@code Amount ($)}. */
    LOOSE,
    /** The part after a namespace, as in EDN's {@code :user/id}. */
    UNQUALIFIED
  }

  /** Forbids an inexact match, from what is known of the rest of the file. */
  public interface Veto {
    /** Forbids nothing. */
    Veto NONE =
        new Veto() {
          @Override
          public boolean forbids(Field field, String name, Fit fit) {
            return false;
          }
        };

    /**
     * Whether the name must not fill this field of the {@linkplain Projection#declared declared}
     * type.
     */
    boolean forbids(Field field, String name, Fit fit);
  }

  private final RecordType<?> type;
  private final List<Field> fields;
  private final List<String> names;
  private final Veto veto;
  private final int[] positions;
  private final @Nullable Fit[] fits;
  private final @Nullable Field[] takers;
  private int bound;

  private FieldNames(RecordType<?> type, List<String> names, Veto veto) {
    this.type = type;
    // The fields that a projection leaves out keep their names from the others.
    this.fields = Projection.declared(type).storedFields();
    this.names = names;
    this.veto = veto;
    this.positions = new int[fields.size()];
    this.fits = new Fit[fields.size()];
    this.takers = new Field[names.size()];
    Arrays.fill(positions, ABSENT);
  }

  /**
   * Matches the names of a table or a schema.
   *
   * @throws BadValue if two names fit a field equally well
   */
  public static FieldNames of(RecordType<?> type, List<String> names) throws BadValue {
    return of(type, names, Fit.LOOSE, Veto.NONE);
  }

  /** Matches names that fit no worse than {@code worst}. */
  public static FieldNames of(RecordType<?> type, List<String> names, Fit worst, Veto veto)
      throws BadValue {
    FieldNames match = new FieldNames(type, names, veto);
    for (Fit fit : Fit.values()) {
      if (fit.compareTo(worst) <= 0 && match.isOpen(fit)) {
        match.bind(fit);
      }
    }
    return match;
  }

  private boolean isOpen(Fit fit) {
    return bound < fields.size() && (bound < names.size() || fit == Fit.ALIAS);
  }

  private void bind(Fit fit) throws BadValue {
    Map<String, List<Integer>> byKey = index(fit);
    for (int i = 0; i < fields.size(); i++) {
      Field field = fields.get(i);
      for (String key : positions[i] == ABSENT ? keys(field, fit) : List.<String>of()) {
        int position = choose(field, byKey.getOrDefault(key, List.of()), fit);
        if (position != ABSENT) {
          boolean taken = takers[position] != null;
          take(field, position, fit);
          i = taken ? -1 : i; // The field that lost its name may have an alias too.
          break;
        }
      }
    }
  }

  /** The positions of the names that may still be taken, by what is compared of them. */
  private Map<String, List<Integer>> index(Fit fit) {
    Map<String, List<Integer>> byKey = new HashMap<>();
    boolean respell =
        fit == Fit.RESPELLED
            && names.size() <= MOST_RESPELLED
            && AvroDefaults.hasOwnSchema(Projection.declared(type));
    List<String> spelled = respell ? AvroNames.legal(names) : names;
    for (int i = 0; i < takers.length; i++) {
      String key = takers[i] == null || fit == Fit.ALIAS ? key(spelled.get(i), fit) : null;
      if (key != null) {
        List<Integer> same = byKey.get(key);
        if (same == null) {
          same = new ArrayList<>();
          byKey.put(key, same);
        }
        same.add(i);
      }
    }
    return byKey;
  }

  private static @Nullable String key(String name, Fit fit) {
    String key =
        switch (fit) {
          case EXACT, ALIAS, RESPELLED -> name;
          case SIMILAR -> similar(name);
          case LOOSE -> loose(name);
          case UNQUALIFIED ->
              name.contains("/") ? loose(name.substring(name.indexOf('/') + 1)) : "";
        };
    return key.isEmpty() && fit != Fit.EXACT ? null : key;
  }

  private static List<String> keys(Field field, Fit fit) {
    List<String> keys = new ArrayList<>();
    switch (fit) {
      case EXACT -> keys.add(field.storedName());
      case ALIAS -> keys.addAll(field.aliases());
      case RESPELLED -> keys.add(field.name());
      default -> {
        for (String spelling : spellings(field)) {
          keys.add(fit == Fit.SIMILAR ? similar(spelling) : loose(spelling));
        }
      }
    }
    return keys;
  }

  /** As in Avro, an alias renames: it takes a name even from the field that is called so. */
  private int choose(Field field, List<Integer> candidates, Fit fit) throws BadValue {
    int chosen = ABSENT;
    for (int position : candidates) {
      Field taker = takers[position];
      boolean free = taker == null || (fit == Fit.ALIAS && fits[taker.index()] == Fit.EXACT);
      if (!free || (fit != Fit.EXACT && veto.forbids(field, names.get(position), fit))) {
        continue;
      }
      if (chosen != ABSENT) {
        throw new BadValue(
                "both "
                    + FormatException.quote(names.get(chosen))
                    + " and "
                    + FormatException.quote(names.get(position))
                    + " name this field. Rename or remove one"
                    + (fit == Fit.EXACT ? "" : ", or say which it is with @AvroAlias"))
            .within(field.name());
      }
      chosen = position;
    }
    return chosen;
  }

  private void take(Field field, int position, Fit fit) {
    Field loser = takers[position];
    if (loser == null) {
      bound++;
    } else {
      positions[loser.index()] = ABSENT;
      fits[loser.index()] = null;
    }
    takers[position] = field;
    positions[field.index()] = position;
    fits[field.index()] = fit;
  }

  /**
   * For each of the type's {@linkplain RecordType#storedFields fields}, its name's position or
   * ABSENT.
   */
  public int[] positions() {
    List<Field> own = type.storedFields();
    if (own.equals(fields)) {
      return positions.clone();
    }
    Map<String, Integer> byName = new HashMap<>();
    for (Field field : fields) {
      byName.put(field.name(), positions[field.index()]);
    }
    int[] projected = new int[own.size()];
    for (Field field : own) {
      projected[field.index()] = byName.getOrDefault(field.name(), ABSENT);
    }
    return projected;
  }

  /** The field of the {@linkplain Projection#declared declared} type that a name fills, if any. */
  public @Nullable Field fieldOf(int position) {
    return takers[position];
  }

  /** How well a field of the declared type was matched; null if it was not. */
  public @Nullable Fit fit(Field field) {
    return fits[field.index()];
  }

  /** How many names fill a field of the declared type. */
  public int bound() {
    return bound;
  }

  /** The names that fill no field. */
  public List<String> unbound() {
    List<String> unbound = new ArrayList<>();
    for (int i = 0; i < takers.length; i++) {
      if (takers[i] == null) {
        unbound.add(names.get(i));
      }
    }
    return unbound;
  }

  /** Every name that is declared for a field. */
  public static List<String> spellings(Field field) {
    List<String> spellings = new ArrayList<>(List.of(field.storedName()));
    spellings.addAll(field.aliases());
    if (!spellings.contains(field.name())) {
      spellings.add(field.name());
    }
    return spellings;
  }

  /** Whether any of the names is this one, or differs from it only as words may be spelled. */
  public static boolean includes(List<String> names, String name) {
    String key = similar(name);
    return names.stream()
        .anyMatch(each -> each.equals(name) || (key.length() > 1 && similar(each).equals(key)));
  }

  /** A name in lower case, without the separators between its words. */
  private static String similar(String name) {
    // The normalizer takes long to load, and changes nothing in ASCII.
    boolean ascii = name.getBytes(UTF_8).length == name.length();
    String composed = ascii ? name : Normalizer.normalize(name, Normalizer.Form.NFC);
    String lower = composed.toLowerCase(Locale.ROOT).strip();
    StringBuilder kept = new StringBuilder();
    for (int i = 0; i < lower.length(); i++) {
      char c = lower.charAt(i);
      if (i == 0 || i == lower.length() - 1 || " _-.".indexOf(c) < 0) {
        kept.append(c);
      }
    }
    return kept.toString();
  }

  /** Only the letters and digits of a name, in lower case. */
  public static String loose(String name) {
    String lower = similar(name);
    StringBuilder kept = new StringBuilder();
    for (int i = 0; i < lower.length(); i++) {
      // An opening single quote stays: the values would have them too, and be misread.
      if (Character.isLetterOrDigit(lower.charAt(i))
          || (i == 0 && lower.startsWith("'") && lower.endsWith("'"))) {
        kept.append(lower.charAt(i));
      }
    }
    return kept.toString();
  }

  /** Some of the names, for a message. */
  public static String list(List<String> names) {
    List<String> shown = names.stream().limit(20).map(FormatException::quote).toList();
    return String.join(", ", shown) + (names.size() > shown.size() ? ", ..." : "");
  }

  /** The name that is most like a field's, to suggest as its alias; "..." if there is no name. */
  public static String nearest(Field field, List<String> names) {
    String own = loose(field.storedName());
    String nearest = "...";
    int most = -1;
    for (String name : names) {
      String other = loose(name);
      int shared = 0;
      for (int i = 0; i + 2 <= own.length(); i++) {
        shared += other.contains(own.substring(i, i + 2)) ? 1 : 0;
      }
      if (shared > most && (shared > 0 || names.size() == 1)) {
        most = shared;
        nearest = name;
      }
    }
    return nearest;
  }
}

package tap.formats.internal.nested;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tap.format.FormatException;
import tap.internal.format.FieldNames;
import tap.internal.type.Projection;
import tap.type.Field;
import tap.type.RecordType;

/**
 * Decides for a whole file whether a key that fits a field only loosely may fill it. It may not if
 * it is plainly another key: if any record has it beside a better one, or if the file has a better
 * one from which it differs by a sign or as a single letter, as {@code _id} from {@code id} and
 * {@code T} from {@code t}.
 *
 * <p>Files with exact keys cost nothing. For others, a search of the bytes nearly always shows that
 * there is no better key, and only otherwise is the file parsed twice.
 */
public final class FileKeys {
  /**
   * Keys such as {@code doc_id} for {@code docId} are the rule in whole data sets, and each task of
   * a cluster has to look for itself. So their rivals are sought only in this much of a file.
   */
  private static final long HEAD_BYTES = 16 << 20;

  private static final int MOST_SHARED = 64;

  /** What the splits of the files read lately have found, by file version, type and extent. */
  private static final Map<List<Object>, Findings> SHARED = new LinkedHashMap<>();

  /** Guarded by itself, so that one split searches while the others wait. */
  private static final class Findings {
    @Nullable Set<String> mentioned;
    @Nullable KeySurvey survey;
  }

  private final ValueFile file;
  private final RecordType<?> root;
  private final boolean split;
  private final Map<Long, Findings> own = new HashMap<>();

  /** With {@code split}, other readers read other ranges of the file. */
  public FileKeys(ValueFile file, RecordType<?> type, boolean split) {
    this.file = file;
    this.root = Projection.declared(type);
    this.split = split;
  }

  /** The veto for one of the record types. It throws {@link UncheckedIOException}. */
  FieldNames.Veto veto(RecordType<?> type) {
    RecordType<?> declared = Projection.declared(type);
    return (field, key, fit) -> {
      try {
        return forbids(declared, field, key, fit);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    };
  }

  private boolean forbids(RecordType<?> type, Field field, String key, FieldNames.Fit fit)
      throws IOException {
    // An alias that is another field's name renames only in a file that lacks the new name.
    boolean contested =
        fit == FieldNames.Fit.ALIAS
            && type.fields().stream().anyMatch(other -> other.storedName().equals(key));
    if (fit.compareTo(FieldNames.Fit.SIMILAR) < 0 && !contested) {
      return false;
    }
    boolean distinct = contested || fit == FieldNames.Fit.LOOSE || key.length() == 1;
    long end = distinct ? Long.MAX_VALUE : HEAD_BYTES;
    Findings findings = own.computeIfAbsent(end, this::findings);
    synchronized (findings) {
      if (findings.mentioned == null) {
        findings.mentioned = mentioned(end);
      }
      if (FieldNames.spellings(field).stream().noneMatch(findings.mentioned::contains)) {
        return false;
      }
      if (findings.survey == null) {
        findings.survey = survey(end);
      }
      KeySurvey.Seen seen = findings.survey.of(type);
      FieldNames.Fit best = seen == null ? null : seen.fits[field.index()];
      return seen != null
          && best != null
          && best.compareTo(fit) < 0
          && (distinct || seen.displaced.contains(key));
    }
  }

  private Findings findings(long end) {
    Optional<String> version = split ? file.file().version() : Optional.empty();
    if (version.isEmpty()) {
      return new Findings();
    }
    synchronized (SHARED) {
      if (SHARED.size() > MOST_SHARED) {
        SHARED.remove(SHARED.keySet().iterator().next());
      }
      return SHARED.computeIfAbsent(
          List.of(file.file().path(), version.get(), file.text(), file.syntax(), root, end),
          unused -> new Findings());
    }
  }

  private KeySurvey survey(long end) throws IOException {
    KeySurvey survey = new KeySurvey(root);
    try {
      file.visit(
          end,
          record -> {
            survey.add(record);
            return true;
          });
    } catch (FormatException malformed) {
      // The reader of that range reports it.
    }
    return survey;
  }

  /** The declared names of any field that stand in the file as a key could. */
  private Set<String> mentioned(long end) throws IOException {
    Set<String> names = new HashSet<>();
    for (KeySurvey.Seen seen : new KeySurvey(root).all()) {
      seen.type.fields().forEach(field -> names.addAll(FieldNames.spellings(field)));
    }
    return new NameSearch(names).in(file, end);
  }
}

package tap.internal.fingerprint.analysis;

import java.io.File;
import java.lang.reflect.Field;
import java.nio.charset.Charset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;
import tap.internal.fingerprint.Fingerprint;
import tap.internal.fingerprint.Hash;
import tap.internal.fingerprint.Roots;
import tap.internal.fingerprint.code.FileStamps;
import tap.internal.fingerprint.code.Hierarchy;
import tap.internal.fingerprint.code.LoadTime;
import tap.internal.fingerprint.code.Program;
import tap.internal.fingerprint.outside.Agents;
import tap.internal.fingerprint.outside.JvmDefaults;
import tap.internal.fingerprint.outside.PathText;
import tap.internal.fingerprint.outside.ReservedProperties;
import tap.internal.fingerprint.values.Value;
import tap.internal.fingerprint.values.ValueWalk;

/**
 * What one stage's analysis learns from the running process, as questions and digests of their
 * answers. With the same class path and the same answers, the analysis would come out the same.
 */
final class Observations {
  static final String ENVIRONMENT = Fingerprint.VARIABLE;
  static final String PROPERTY = Fingerprint.PROPERTY;
  static final String IS_FILE = "is file ";
  static final String CONTENTS = "contents of ";
  static final String STAMP = "stamp of ";
  static final String PROPERTIES = "properties of ";
  static final String ASSERTIONS = "assertions of ";
  static final String CONTEXT_LOADER = "the context class loader";
  static final String CALLERS = "the callers of Tap";
  private static final String PARAMETER = "parameter ";
  private static final String FIELD = "field ";
  private static final String RESULT = "result ";

  /** In the order of asking, since reading a field may run an initialiser that sets another. */
  final Map<String, String> answers = new LinkedHashMap<>();

  final Roots roots;
  private final Program program;
  private final StaticFields fields;

  Observations(Program program, StaticFields fields, Roots roots) {
    this.program = program;
    this.fields = fields;
    this.roots = roots;
  }

  /** A static field's value; null if it cannot be read. */
  StaticFields.@Nullable Reading field(Field field) {
    StaticFields.Reading reading = fields.original(field, roots.standIn());
    String question = FIELD + field.getDeclaringClass().getName() + " " + field.getName();
    answers.put(question, reading == null ? "" : reading.digest);
    return reading;
  }

  List<String> parameter(String key) {
    ask(PARAMETER + key);
    return roots.parameters().getOrDefault(key, List.of());
  }

  /** A digest of what a library's static method returns for a name or a file, or for nothing. */
  String resultOf(Class<?> type, String method, @Nullable String argument) {
    return ask(RESULT + type.getName() + " " + method + (argument == null ? "" : " " + argument));
  }

  /** A digest of the answer to a question: a JVM default, or a prefix above and then a name. */
  String ask(String question) {
    String answer = answers.get(question);
    if (answer == null) {
      answer = answer(question);
      answers.put(question, answer);
    }
    return answer;
  }

  private String answer(String question) {
    if (question.startsWith(FIELD) || question.startsWith(RESULT)) {
      String[] words = question.split(" ", 4);
      Class<?> type = program.resolve(words[1], program.mainClass);
      if (type != null && question.startsWith(RESULT)) {
        return result(type, words[2], words.length > 3 ? words[3] : null);
      }
      Field field = type == null ? null : Hierarchy.field(type, words[2]);
      StaticFields.Reading reading = field == null ? null : field(field);
      return reading == null ? "" : reading.digest;
    }
    return Hash.of(question, textOf(question));
  }

  private String result(Class<?> type, String method, @Nullable String argument) {
    try {
      Object result;
      if (argument == null) {
        result = type.getMethod(method).invoke(null);
      } else if (method.contains("File")) {
        result = type.getMethod(method, File.class).invoke(null, new File(argument));
      } else {
        result = type.getMethod(method, String.class).invoke(null, argument);
      }
      Value value = ValueWalk.ofLive(program, result, null, false);
      if (value.opaque.isEmpty()) {
        return value.hash.hex();
      }
    } catch (ReflectiveOperationException | LinkageError e) {
      // A task will meet the same failure, and report it with its context.
    }
    return new Hash().add(LoadTime.THIS_JVM).hex();
  }

  private String textOf(String question) {
    if (question.startsWith(PARAMETER)) {
      return Hash.of(
          roots.parameters().getOrDefault(question.substring(PARAMETER.length()), List.of()));
    } else if (question.startsWith(IS_FILE)) {
      return String.valueOf(new File(question.substring(IS_FILE.length())).isFile());
    } else if (question.startsWith(CONTENTS)) {
      String path = question.substring(CONTENTS.length());
      return new File(path).exists() ? StaticGuard.versionOf(path) : "";
    } else if (question.startsWith(ASSERTIONS)) {
      Class<?> type = program.resolve(question.substring(ASSERTIONS.length()), program.mainClass);
      return String.valueOf(type != null && type.desiredAssertionStatus());
    } else if (question.startsWith(STAMP)) {
      return FileStamps.of(new File(question.substring(STAMP.length())));
    } else if (question.startsWith(PROPERTIES)) {
      return properties(question.substring(PROPERTIES.length())).toString();
    } else if (question.startsWith(ENVIRONMENT) || question.startsWith(PROPERTY)) {
      String value = setting(question);
      return value == null ? "" : "=" + value;
    }
    return switch (question) {
      case Agents.NAME -> String.join("", Agents.ofThisJvm().values());
      case CONTEXT_LOADER ->
          String.valueOf(program.isForeign(Thread.currentThread().getContextClassLoader()));
      case CALLERS -> LaunchCode.callers(program).toString();
      case JvmDefaults.ZONE_RULES ->
          StaticGuard.versionOf(System.getProperty("java.home") + "/lib/tzdb.dat");
      case JvmDefaults.ZONE -> TimeZone.getDefault().getID();
      case JvmDefaults.CHARSET -> Charset.defaultCharset().name();
      case JvmDefaults.LOCALE ->
          Locale.getDefault()
              + " "
              + Locale.getDefault(Locale.Category.FORMAT)
              + " "
              + Locale.getDefault(Locale.Category.DISPLAY);
      default -> "";
    };
  }

  /** The properties of the JDK or of a library, each with the version of a file that it names. */
  static Map<String, String> properties(String owner) {
    Map<String, String> properties = ReservedProperties.of(owner);
    for (Map.Entry<String, String> each : properties.entrySet()) {
      String value = each.getValue();
      String path = PathText.local(value.startsWith("=") ? value.substring(1) : value);
      if (path != null && new File(path).isFile()) {
        each.setValue(value + " " + StaticGuard.versionOf(path));
      }
    }
    return properties;
  }

  /** The value of the environment variable or system property that a question names. */
  static @Nullable String setting(String question) {
    if (question.startsWith(ENVIRONMENT)) {
      return System.getenv(question.substring(ENVIRONMENT.length()));
    }
    String name = question.substring(PROPERTY.length());
    return name.isEmpty() ? null : System.getProperty(name);
  }
}

package tap.internal.fingerprint.outside;

import java.lang.reflect.Executable;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TimeZone;
import org.objectweb.asm.Type;
import tap.internal.fingerprint.code.Names;
import tap.internal.fingerprint.code.Site;

/**
 * The calls that fall back on the default time zone, locale or charset. Most are told by an
 * overload that takes the one to use, and the others are listed.
 */
public final class JvmDefaults {
  public static final String ZONE = "the default time zone";
  public static final String ZONE_RULES = "Java's time zone database";
  public static final String LOCALE = "the default locale";
  public static final String CHARSET = "the default charset";

  private static final Set<String> USING_ZONE =
      Names.of(
          "ZoneId.systemDefault ZoneOffset.systemDefault TimeZone.getDefault"
              + " Clock.systemDefaultZone SimpleDateFormat.<init> GregorianCalendar.<init>"
              + " Calendar$Builder.build DateFormat.getInstance DateFormat.getDateInstance"
              + " DateFormat.getTimeInstance DateFormat.getDateTimeInstance ZipEntry.getTime");
  private static final Set<String> ZONELESS_DATE_METHODS =
      Names.of("getTime setTime before after equals hashCode compareTo clone toInstant");
  private static final Set<String> DATES =
      Names.of("Ljava/util/Date; Ljava/sql/Date; Ljava/sql/Time; Ljava/sql/Timestamp;");
  private static final Set<String> USING_LOCALE =
      Names.of(
          "Locale.getDefault String.formatted Formatter.<init> Scanner.<init>"
              + " GregorianCalendar.<init> Calendar$Builder.build DateTimeFormatter.ofLocalizedDate"
              + " DateTimeFormatter.ofLocalizedTime DateTimeFormatter.ofLocalizedDateTime"
              + " DecimalStyle.ofDefaultLocale MessageFormat.format");

  /** These classes take UTF-8, or a charset of their format, where none is given. */
  private static final Set<String> WITH_OWN_CHARSET =
      Names.of("java/nio/ java/util/zip/ java/util/Properties kotlin/");

  private JvmDefaults() {}

  /** The defaults that a call to a class of the JDK or of a library may use. */
  public static List<String> usedBy(Site call, Class<?> owner, boolean ofJdk) {
    String type = owner.getName().substring(owner.getName().lastIndexOf('.') + 1);
    String name = call.name();
    String method = type + "." + name;
    String parameters = call.descriptor().substring(0, call.descriptor().indexOf(')') + 1);
    if (!ofJdk && (owner.getPackageName().contains(".time") || type.startsWith("Gson"))) {
      return List.of(ZONE, LOCALE);
    }
    List<String> used = new ArrayList<>();
    List<Executable> overloads = overloads(name, owner);
    boolean date = type.equals("Date") || type.equals("Time") || type.equals("Timestamp");
    if ((USING_ZONE.contains(method) && !parameters.contains("TimeZone;"))
        || (date && !ZONELESS_DATE_METHODS.contains(name))
        || leavesOut(call, overloads, TimeZone.class)) {
      used.add(ZONE);
    }
    if (method.equals("ZoneId.of") || method.equals("TimeZone.getTimeZone")) {
      used.add(ZONE_RULES);
    }
    boolean makesTextFormat =
        owner.getPackageName().equals("java.text")
            && (name.endsWith("Instance") || (name.equals("<init>") && type.contains("Format")));
    if ((((USING_LOCALE.contains(method) || makesTextFormat) && !parameters.contains("/Locale;"))
            || leavesOut(call, overloads, Locale.class))
        && !parameters.contains("Symbols;")) {
      used.add(LOCALE);
    }
    boolean namesCharset =
        parameters.contains("/Charset")
            || (parameters.endsWith("/String;)") && !parameters.equals("(Ljava/lang/String;)"));
    if (method.equals("Charset.defaultCharset")
        || (!namesCharset
            && !Names.startsWithAny(call.owner(), WITH_OWN_CHARSET)
            && leavesOut(call, overloads, Charset.class))) {
      used.add(CHARSET);
    }
    return used;
  }

  private static List<Executable> overloads(String name, Class<?> owner) {
    try {
      return name.equals("<init>")
          ? List.of(owner.getConstructors())
          : Arrays.<Executable>stream(owner.getMethods())
              .filter(method -> method.getName().equals(name))
              .toList();
    } catch (LinkageError missingDependency) {
      return List.of();
    }
  }

  /** Whether a call has an overload that takes the same and a setting besides. */
  private static boolean leavesOut(Site call, List<Executable> overloads, Class<?> setting) {
    List<Type> given = List.of(Type.getArgumentTypes(call.descriptor()));
    for (Executable other : overloads) {
      List<Class<?>> types = new ArrayList<>(Arrays.asList(other.getParameterTypes()));
      boolean takesIt = types.remove(setting);
      // A writer takes its charset only along with a flag.
      if (types.size() == given.size() + 1 && types.get(given.size()) == boolean.class) {
        types.remove(given.size());
      }
      if (takesIt && types.stream().map(Type::getType).toList().equals(given)) {
        return true;
      }
    }
    return false;
  }

  /**
   * The defaults that an object's text uses, by the type of a field or a result. The object may be
   * printed with no call of the user's to show it.
   */
  public static List<String> usedToPrint(String descriptor) {
    String type = descriptor.substring(descriptor.indexOf(')') + 1);
    if (DATES.contains(type)) {
      return List.of(ZONE);
    }
    return type.endsWith("SummaryStatistics;") ? List.of(LOCALE) : List.of();
  }

  /** Whether a text has a {@code %t} conversion, which uses the zone. */
  public static boolean formatsTime(String text) {
    return text.contains("%t") || text.contains("$t") || text.contains("%T") || text.contains("$T");
  }
}

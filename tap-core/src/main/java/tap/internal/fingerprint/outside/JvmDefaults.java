package tap.internal.fingerprint.outside;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import tap.internal.fingerprint.code.Names;
import tap.internal.fingerprint.code.Site;

/** The calls that fall back on the default time zone, locale or charset. */
public final class JvmDefaults {
  public static final String ZONE = "the default time zone";
  public static final String ZONE_RULES = "Java's time zone database";
  public static final String LOCALE = "the default locale";
  public static final String CHARSET = "the default charset";

  private static final Set<String> USING_ZONE =
      Names.of(
          "ZoneId.systemDefault ZoneOffset.systemDefault TimeZone.getDefault"
              + " Clock.systemDefaultZone SimpleDateFormat.<init> Calendar.getInstance"
              + " GregorianCalendar.getInstance GregorianCalendar.<init> Calendar$Builder.build"
              + " DateFormat.getInstance DateFormat.getDateInstance DateFormat.getTimeInstance"
              + " DateFormat.getDateTimeInstance");
  private static final Set<String> ZONELESS_DATE_METHODS =
      Names.of("getTime setTime before after equals hashCode compareTo clone toInstant");
  private static final Set<String> USING_LOCALE =
      Names.of(
          "Locale.getDefault String.format String.formatted String.toLowerCase String.toUpperCase"
              + " Formatter.<init> Scanner.<init> ResourceBundle.getBundle Calendar.getInstance"
              + " GregorianCalendar.getInstance GregorianCalendar.<init> Calendar$Builder.build"
              + " DateTimeFormatter.ofPattern DateTimeFormatter.ofLocalizedDate"
              + " DateTimeFormatter.ofLocalizedTime DateTimeFormatter.ofLocalizedDateTime"
              + " DateTimeFormatterBuilder.toFormatter DecimalStyle.ofDefaultLocale"
              + " PrintStream.printf PrintStream.format PrintWriter.printf PrintWriter.format"
              + " MessageFormat.format Currency.getSymbol Collator.getInstance"
              + " StringUtils.upperCase StringUtils.lowerCase");
  private static final Set<String> USING_CHARSET =
      Names.of(
          "Charset.defaultCharset String.getBytes InputStreamReader.<init> FileReader.<init>"
              + " OutputStreamWriter.<init> FileWriter.<init> ByteArrayOutputStream.toString");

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
    // Any Date may be printed, which uses the zone with no call of the user's to show it.
    boolean date = type.equals("Date") || type.equals("Time") || type.equals("Timestamp");
    if ((USING_ZONE.contains(method) && !parameters.contains("TimeZone;"))
        || (date && !ZONELESS_DATE_METHODS.contains(name))) {
      used.add(ZONE);
    }
    if (method.equals("ZoneId.of") || method.equals("TimeZone.getTimeZone")) {
      used.add(ZONE_RULES);
    }
    boolean makesTextFormat =
        owner.getPackageName().equals("java.text")
            && (name.endsWith("Instance") || (name.equals("<init>") && type.contains("Format")));
    if ((USING_LOCALE.contains(method) || makesTextFormat || name.startsWith("getDisplay"))
        && !parameters.contains("/Locale;")
        && !parameters.contains("Symbols;")) {
      used.add(LOCALE);
    }
    boolean decodes =
        (method.equals("String.<init>") && parameters.startsWith("([B"))
            || (method.equals("Scanner.<init>") && !parameters.startsWith("(Ljava/lang/"));
    boolean namesCharset =
        parameters.contains("/Charset")
            || (parameters.endsWith("/String;)") && !type.startsWith("File"));
    if ((USING_CHARSET.contains(method) || decodes) && !namesCharset) {
      used.add(CHARSET);
    }
    return used;
  }

  /** Whether a text has a {@code %t} conversion, which uses the zone. */
  public static boolean formatsTime(String text) {
    return text.contains("%t") || text.contains("$t") || text.contains("%T") || text.contains("$T");
  }
}

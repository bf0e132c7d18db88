package tap.internal.fingerprint;

import java.nio.charset.Charset;
import java.util.Locale;
import java.util.Set;
import java.util.TimeZone;

/** Counts the default time zone, locale and charset for the JDK calls that fall back on them. */
final class JvmDefaults {
  private static final Set<String> ZONE =
      Names.of(
          "ZoneId.systemDefault ZoneOffset.systemDefault TimeZone.getDefault"
              + " Clock.systemDefaultZone SimpleDateFormat.<init> Calendar.getInstance"
              + " GregorianCalendar.getInstance GregorianCalendar.<init> Calendar$Builder.build"
              + " DateFormat.getInstance DateFormat.getDateInstance DateFormat.getTimeInstance"
              + " DateFormat.getDateTimeInstance");
  private static final Set<String> ZONELESS_DATE_METHODS =
      Names.of("getTime setTime before after equals hashCode compareTo clone toInstant");
  private static final Set<String> LOCALE =
      Names.of(
          "Locale.getDefault String.format String.formatted String.toLowerCase String.toUpperCase"
              + " Formatter.<init> Scanner.<init> ResourceBundle.getBundle Calendar.getInstance"
              + " GregorianCalendar.getInstance GregorianCalendar.<init> Calendar$Builder.build"
              + " DateTimeFormatter.ofPattern DateTimeFormatter.ofLocalizedDate"
              + " DateTimeFormatter.ofLocalizedTime DateTimeFormatter.ofLocalizedDateTime"
              + " DateTimeFormatterBuilder.toFormatter DecimalStyle.ofDefaultLocale"
              + " PrintStream.printf PrintStream.format PrintWriter.printf PrintWriter.format"
              + " MessageFormat.format Currency.getSymbol");
  private static final Set<String> CHARSET =
      Names.of(
          "Charset.defaultCharset String.getBytes InputStreamReader.<init> FileReader.<init>"
              + " OutputStreamWriter.<init> FileWriter.<init> ByteArrayOutputStream.toString");

  private JvmDefaults() {}

  static void count(String owner, Instruction call, Parts parts) {
    String type = owner.substring(owner.lastIndexOf('/') + 1);
    String method = type + "." + call.name;
    String parameters = call.descriptor.substring(0, call.descriptor.indexOf(')') + 1);
    // Any Date may be printed, which uses the zone with no call of the user's to show it.
    boolean date = type.equals("Date") || type.equals("Time") || type.equals("Timestamp");
    if ((ZONE.contains(method) && !parameters.contains("TimeZone;"))
        || (date && !ZONELESS_DATE_METHODS.contains(call.name))) {
      zone(parts);
    }
    boolean makesTextFormat =
        owner.startsWith("java/text/")
            && (call.name.endsWith("Instance")
                || (call.name.equals("<init>") && type.contains("Format")));
    if ((LOCALE.contains(method) || makesTextFormat || call.name.startsWith("getDisplay"))
        && !parameters.contains("/Locale;")
        && !parameters.contains("Symbols;")) {
      Hash locales = new Hash().add("locale").add(Locale.getDefault().toString());
      locales.add(Locale.getDefault(Locale.Category.FORMAT).toString());
      locales.add(Locale.getDefault(Locale.Category.DISPLAY).toString());
      parts.add("the default locale", locales);
    }
    boolean decodes =
        (method.equals("String.<init>") && parameters.startsWith("([B"))
            || (method.equals("Scanner.<init>") && !parameters.startsWith("(Ljava/lang/"));
    boolean namesCharset =
        parameters.contains("/Charset")
            || (parameters.endsWith("/String;)") && !type.startsWith("File"));
    if ((CHARSET.contains(method) || decodes) && !namesCharset) {
      parts.add("the default charset", new Hash().add(Charset.defaultCharset().name()));
    }
  }

  /** A format string's {@code %t} conversions use the zone. */
  static void countText(String text, Parts parts) {
    if (text.contains("%t") || text.contains("$t") || text.contains("%T") || text.contains("$T")) {
      zone(parts);
    }
  }

  private static void zone(Parts parts) {
    parts.add("the default time zone", new Hash().add("zone").add(TimeZone.getDefault().getID()));
  }
}

package tap.internal.fingerprint.outside;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import tap.internal.fingerprint.Undeclared.Kind;
import tap.internal.fingerprint.code.DataFlow;
import tap.internal.fingerprint.code.Library;
import tap.internal.fingerprint.code.Library.Role;
import tap.internal.fingerprint.code.Names;
import tap.internal.fingerprint.code.Program;
import tap.internal.fingerprint.code.Site;

/**
 * The calls to the JDK and to libraries that count whole whose results depend on more than their
 * arguments. A call that is not listed is one of them if it takes a file, a URL or a socket.
 */
public final class OutsideCalls {
  private static final String FILE = "Ljava/io/File;";
  private static final String PATH = "Ljava/nio/file/Path;";
  private static final String LOCATOR = "Ljava/net/URL;";
  private static final String TEXT = "Ljava/lang/String;";

  /**
   * By class, then a dot and a member's name. A class alone stands for all of its members, and a
   * package with a final slash for all of its classes. A library's classes have no package here.
   */
  private static final Map<String, Kind> KINDS = new HashMap<>();

  /** Classes and members that the entry for their package or class does not apply to. */
  private static final Set<String> HARMLESS =
      Names.of(
          "URI URL URLEncoder URLDecoder URLConnection HttpURLConnection HttpsURLConnection"
              + " JarURLConnection IDN HttpCookie InetAddress Inet4Address Inet6Address LdapName Rdn"
              + " Path Paths FileSystem FileSystems PathMatcher DirectoryStream StandardOpenOption"
              + " SimpleFileVisitor File.<init> File.getName File.getParent File.getParentFile"
              + " File.getPath File.isAbsolute File.toPath File.toString File.equals File.hashCode"
              + " File.compareTo File.toURI File.getAbsolutePath File.getAbsoluteFile"
              + " File.deleteOnExit File.createTempFile Files.createTempFile"
              + " Files.createTempDirectory FilesKt.getExtension FilesKt.getNameWithoutExtension");

  /** The calls and classes that are given a file's name or a URL as their first text. */
  private static final Set<String> BY_NAME =
      Names.of(
          "FileInputStream.<init> FileOutputStream.<init> FileReader.<init> FileWriter.<init>"
              + " RandomAccessFile.<init> PrintWriter.<init> PrintStream.<init> Formatter.<init>"
              + " ZipFile.<init> JarFile.<init> DocumentBuilder.parse SAXParser.parse XMLReader.parse"
              + " LSParser.parseURI InputSource.<init> InputSource.setSystemId StreamSource.<init>"
              + " StreamSource.setSystemId StreamResult.<init> ImageIcon.<init> Toolkit.getImage"
              + " Toolkit.createImage Source$.fromFile Source$.fromURL Source.fromFile Source.fromURL BinIO TextIO PropertiesFactory.load"
              + " SortedPropertiesFactory.load OrderedPropertiesFactory.load");

  private static final Set<String> WRITING =
      Names.of(
          "write store append createFile createNewFile createDirector createGenerator delete move rename"
              + " mkdir touch setLastModified setPosix newOutputStream"
              + " newBufferedWriter newWriter asByteSink asCharSink outputStream printWriter");
  private static final Set<String> WRITERS =
      Names.of("FileOutputStream FileWriter PrintWriter PrintStream Formatter StreamResult");
  private static final Set<String> METRIC_READERS =
      Names.of("getCount count getValue value get totalTime getMeanRate getSnapshot");
  private static final Set<String> URL_SETTERS = Names.of("setURL setUrl setJdbcUrl");

  static {
    add(Kind.CLOCK, "java/lang/", "System.currentTimeMillis System.nanoTime");
    add(
        Kind.CLOCK,
        "java/time/",
        "Clock.system Clock.systemUTC Clock.systemDefaultZone Clock.tickMillis Clock.tickSeconds"
            + " Clock.tickMinutes InstantSource.system");
    add(
        Kind.CLOCK,
        "",
        "DateTimeUtils.currentTimeMillis Clock$System CalendarUtils.getInstance"
            + " CalendarUtils.INSTANCE StopWatch.getStartTime StopWatch.getStartInstant StopWatch.getStopTime"
            + " StopWatch.getStopInstant Ticker.systemTicker DurationUtils.since"
            + " YearMonthDay.toDateTime Platform$.currentTime");
    add(
        Kind.ENVIRONMENT,
        "java/lang/",
        "System.getenv System.in Runtime.exec Runtime.availableProcessors Runtime.maxMemory"
            + " Runtime.freeMemory Runtime.totalMemory ProcessBuilder.start"
            + " ProcessBuilder.startPipeline ProcessBuilder.environment ProcessHandle management/");
    add(Kind.ENVIRONMENT, "java/", "util/prefs/ io/Console net/InetAddress.getLocalHost");
    add(
        Kind.ENVIRONMENT,
        "",
        "javax/management/ SystemUtils ConsoleKt.readLine ConsoleKt.readln StdIn$ package$.env"
            + " ConfigFactory.systemEnvironment ConfigFactory.systemEnvironmentOverrides"
            + " Config.resolve Config.resolveWith ArchUtils RuntimeEnvironment EnvScalarConstructor Process$ ProcessBuilder");
    add(
        Kind.PROPERTY,
        "java/lang/",
        "System.getProperty System.getProperties Integer.getInteger Long.getLong"
            + " Boolean.getBoolean");
    add(
        Kind.PROPERTY,
        "",
        "SystemProperties StandardSystemProperty.value package$.props Properties$ Properties"
            + " EnumUtils.getEnumSystemProperty StrLookup.systemPropertiesLookup"
            + " StrSubstitutor.replaceSystemProperties ExtendedProperties ConfigFactory.load ConfigFactory.systemProperties ConfigFactory.defaultApplication"
            + " ConfigFactory.defaultOverrides ConfigFactory.defaultReference");
    add(Kind.RANDOMNESS, "java/", "lang/Math.random lang/StrictMath.random security/SecureRandom");
    add(
        Kind.RANDOMNESS,
        "java/util/",
        "UUID.randomUUID concurrent/ThreadLocalRandom.current random/RandomGenerator.getDefault"
            + " random/RandomGenerator.of");
    add(
        Kind.RANDOMNESS,
        "",
        "java/security/KeyPairGenerator javax/crypto/KeyGenerator javax/crypto/Cipher.getIV RandomStringUtils RandomUtils"
            + " Random.Default Random$ package$.random Uuid$Companion.random Hashing.goodFastHash"
            + " Uuid$Companion.generateV4 Uuid$Companion.generateV7 RandomData");
    add(
        Kind.NETWORK,
        "java/net/",
        "URL.openStream URL.openConnection URL.getContent InetAddress.getByName"
            + " InetAddress.getAllByName InetAddress.isReachable");
    add(
        Kind.NETWORK,
        "java/nio/channels/",
        "SocketChannel ServerSocketChannel DatagramChannel AsynchronousSocketChannel"
            + " AsynchronousServerSocketChannel");
    add(Kind.NETWORK, "", "java/net/ java/net/http/ java/rmi/ java/rmi/registry/");
    add(Kind.NETWORK, "javax/", "net/ net/ssl/ naming/ naming/directory/ naming/ldap/");
    add(
        Kind.DATABASE,
        "",
        "java/sql/DriverManager.getConnection java/sql/Driver.connect javax/sql/ javax/sql/rowset/");
    add(Kind.FILE, "", "ZipFile$Builder.get SevenZFile$Builder.get");
    add(Kind.FILE, "ConfigFactory.", "parseResources parseResourcesAnySyntax");
    add(
        Kind.DATABASE,
        "java/sql/",
        "Statement.executeUpdate Statement.executeBatch PreparedStatement.executeUpdate"
            + " PreparedStatement.executeBatch");
    add(Kind.FILE, "java/", "io/File nio/file/ nio/file/spi/");
    add(Kind.FILE, "java/nio/file/", "Path.toRealPath Path.register FileSystems.newFileSystem");
    add(
        Kind.FOREIGN_CODE,
        "",
        "javax/script/ javax/tools/ java/lang/foreign/Linker java/net/URLClassLoader.<init>"
            + " java/lang/ClassLoader.defineClass Clojure.var RT.var RT.load RT.loadResourceScript"
            + " Compiler");
    add(Kind.REFLECTION, "", "ClassPath.from");
    add(
        Kind.PROPERTY,
        "java/lang/Package.get",
        "ImplementationVersion ImplementationTitle ImplementationVendor SpecificationVersion"
            + " SpecificationTitle SpecificationVendor");
  }

  private OutsideCalls() {}

  private static void add(Kind kind, String prefix, String names) {
    for (String name : names.split(" ", 0)) {
      KINDS.put(prefix.concat(name), kind);
    }
  }

  /**
   * What a call or a static field depends on; null if nothing but its arguments.
   *
   * @param type the class that has the member
   * @param library the library of that class; null for the JDK
   */
  public static @Nullable Kind kindOf(Site use, Class<?> type, @Nullable Library library) {
    String full = type.getName().replace('.', '/');
    int slash = full.lastIndexOf('/') + 1;
    String simple = full.substring(slash);
    String owner = library == null ? full : simple;
    Role role = library == null ? Role.PURE : library.role();
    if (role == Role.SILENT) {
      boolean reads = METRIC_READERS.contains(use.name()) && !simple.endsWith("Factory");
      return reads && !use.descriptor().contains("Logger") ? Kind.METRIC : null;
    }
    Kind listed = role == Role.VOUCHED ? null : KINDS.get(owner + "." + use.name());
    if (listed != null) {
      return listed;
    }
    if (use.instruction instanceof FieldInsnNode) {
      return library == null || role == Role.VOUCHED ? null : KINDS.get(owner);
    }
    boolean harmless =
        HARMLESS.contains(simple + "." + use.name())
            || (library == null && HARMLESS.contains(simple))
            || Throwable.class.isAssignableFrom(type)
            || type.isEnum()
            || full.startsWith("java/util/logging/");
    if (harmless) {
      return null;
    }
    listed = KINDS.getOrDefault(owner, KINDS.get(full.substring(0, slash)));
    if (listed != null && role != Role.VOUCHED) {
      return listed == Kind.RANDOMNESS && library != null && isSeeded(use) ? null : listed;
    }
    Kind special = library == null ? ofJdk(use, full) : ofLibrary(use, simple, library);
    if (special != null || locations(use).isEmpty()) {
      return special;
    }
    return parameters(use).contains(LOCATOR) ? Kind.NETWORK : Kind.FILE;
  }

  private static @Nullable Kind ofJdk(Site call, String owner) {
    String name = call.name();
    if (owner.startsWith("java/time/")) {
      boolean now = name.equals("now") || name.equals("dateNow");
      return now && !call.descriptor().contains("/Clock;") ? Kind.CLOCK : null;
    }
    boolean bare = name.equals("<init>") && parameters(call).isEmpty();
    return switch (owner) {
      case "java/util/Date" -> bare ? Kind.CLOCK : null;
      case "java/util/Calendar", "java/util/GregorianCalendar" ->
          (name.equals("getInstance")
                      || (name.equals("<init>") && !parameters(call).startsWith("I")))
                  && !isSetAtOnce(call)
              ? Kind.CLOCK
              : null;
      case "java/util/Random", "java/util/SplittableRandom" -> bare ? Kind.RANDOMNESS : null;
      case "java/util/random/RandomGeneratorFactory" ->
          name.equals("create") && parameters(call).isEmpty() ? Kind.RANDOMNESS : null;
      case "java/util/Collections" ->
          name.equals("shuffle") && !isSeeded(call) ? Kind.RANDOMNESS : null;
      default -> null;
    };
  }

  private static @Nullable Kind ofLibrary(Site call, String type, Library library) {
    String name = call.name();
    switch (library.role()) {
      case DRIVER -> {
        boolean configures =
            type.contains("Config") || type.contains("DataSource") || type.endsWith("Exception");
        boolean connects = name.endsWith("Connection") || name.equals("connect");
        return configures && !connects && !URL_SETTERS.contains(name) ? null : Kind.DATABASE;
      }
      case CLIENT -> {
        return type.contains("Url") || type.contains("UR") || type.equals("Path")
            ? null
            : Kind.NETWORK;
      }
      case CONTAINER -> {
        boolean container =
            type.endsWith("Context")
                || type.endsWith("BeanFactory")
                || type.endsWith("Provider")
                || type.endsWith("MessageSource")
                || type.startsWith("SpringApplication")
                || type.equals("Injector")
                || type.equals("Guice");
        return container && (!name.startsWith("getBean") || asksForSpringsOwn(call))
            ? Kind.CONTAINER
            : null;
      }
      case VOUCHED -> {
        return null;
      }
      default -> {
        if (library.name().endsWith("joda.time") && readsJodaClock(call, type)) {
          return Kind.CLOCK;
        } else if ((name.startsWith("shuffle") && !isSeeded(call))
            || (type.endsWith("Crypt") && call.operandCount() == 1)) {
          return Kind.RANDOMNESS;
        }
        return parameters(call).contains("Ljava/net/Socket;") ? Kind.NETWORK : null;
      }
    }
  }

  /** Spring's own beans, such as its environment, are no part of a context's value. */
  private static boolean asksForSpringsOwn(Site getBean) {
    for (int i = 1; i < getBean.operandCount(); i++) {
      for (Site given : getBean.operand(i)) {
        if (given.instruction instanceof LdcInsnNode load
            && load.cst.toString().matches("Lorg/springframework/.*|environment|system[EP].*")) {
          return true;
        }
      }
    }
    return false;
  }

  private static boolean readsJodaClock(Site call, String type) {
    boolean dated = type.contains("Date") || type.contains("Time") || type.contains("Month");
    String given = parameters(call).replaceAll("L[^;]*/(DateTimeZone|Chronology);", "");
    return call.name().equals("now")
        || isGivenNullForTime(call)
        || call.name().endsWith("Now")
        || call.name().endsWith("Today")
        || call.name().endsWith("AtCurrentTime")
        || (call.name().equals("<init>")
            && given.isEmpty()
            && (type.equals("Instant") || (dated && !type.endsWith("Builder"))));
  }

  /** To Joda, no instant means the present one. */
  private static boolean isGivenNullForTime(Site call) {
    Type[] types = Type.getArgumentTypes(call.descriptor());
    for (int i = 0; i < types.length; i++) {
      if (types[i].getClassName().matches(".*\\.(Object|ReadableInstant|ReadableInterval)")
          && call.operand(call.hasReceiver() ? i + 1 : i).stream()
              .anyMatch(giver -> giver.opcode() == Opcodes.ACONST_NULL)) {
        return true;
      }
    }
    return false;
  }

  private static boolean isSeeded(Site call) {
    return parameters(call).contains("Random");
  }

  /** Whether the first thing done with a new calendar, its settings aside, is to give it a time. */
  private static boolean isSetAtOnce(Site call) {
    for (Site calendar : call.hasReceiver() ? call.operand(0) : List.of(call)) {
      for (DataFlow.Use use : calendar.uses()) {
        Site next = use.site();
        boolean setting =
            Set.of("<init>", "setTimeZone", "setLenient", "setFirstDayOfWeek").contains(next.name())
                || next.name().startsWith("setMinimalDays");
        if (!setting) {
          boolean sets =
              Set.of("setTime", "setTimeInMillis").contains(next.name())
                  || (next.name().equals("clear") && parameters(next).isEmpty());
          return sets
              && use.operand() == 0
              && next.position > call.position
              && !next.mayBeSkippedFrom(call.position);
        }
      }
    }
    return false;
  }

  /** Which operands of a call are paths or URLs that it may open. */
  public static List<Integer> locations(Site call) {
    List<Integer> positions = new ArrayList<>();
    int first = call.hasReceiver() ? 1 : 0;
    if (first == 1 && !call.name().equals("<init>") && isLocation("L" + call.owner() + ";")) {
      positions.add(0);
    }
    String simple = call.owner().substring(call.owner().lastIndexOf('/') + 1);
    boolean opens =
        Names.startsWithAny(call.name(), Set.of("read", "from", "load", "open", "parse"));
    boolean named = BY_NAME.contains(simple + "." + call.name()) || BY_NAME.contains(simple);
    Type[] types = Type.getArgumentTypes(call.descriptor());
    for (int i = 0; i < types.length; i++) {
      String type = types[i].getDescriptor();
      if (isLocation(type)
          || (opens && type.equals("Ljava/net/URI;"))
          || (named
              && ((i == 0 && type.equals(TEXT)) || type.equals("Ljava/lang/CharSequence;")))) {
        positions.add(first + i);
      }
    }
    return positions;
  }

  private static boolean isLocation(String type) {
    return type.equals(FILE) || type.equals(PATH) || type.equals(LOCATOR);
  }

  /** Whether a call that uses files writes the one that is its {@code index}th location. */
  public static boolean writes(Site call, int index) {
    String simple = call.owner().substring(call.owner().lastIndexOf('/') + 1);
    if (call.name().startsWith("copy")) {
      return index > 0 || parameters(call).startsWith("Ljava/io/InputStream;");
    }
    return WRITERS.contains(simple) || Names.startsWithAny(call.name(), WRITING);
  }

  /** Which operand of a call that uses a database is its JDBC URL; -1 if none is. */
  public static int jdbcUrl(Site call) {
    boolean takesUrl =
        URL_SETTERS.contains(call.name())
            || call.owner().endsWith("DriverManager")
            || call.name().equals("connect")
            || (call.owner().endsWith("JdbcConnectionPool") && call.name().equals("create"));
    return takesUrl && parameters(call).startsWith(TEXT) ? (call.hasReceiver() ? 1 : 0) : -1;
  }

  /** Whether a call only logs, prints or counts what it is given. */
  public static boolean onlyReports(Site call, Program program) {
    if (call.owner().equals("java/io/PrintStream") && !call.operand(0).isEmpty()) {
      boolean standard = true;
      for (Site stream : call.operand(0)) {
        standard &= stream.owner().equals("java/lang/System");
      }
      return standard;
    }
    if (call.owner().startsWith("java/")) {
      return call.owner().startsWith("java/util/logging/")
          || call.owner().equals("java/lang/System$Logger")
          || call.name().equals("sleep");
    }
    Class<?> type =
        call.instruction instanceof MethodInsnNode
            ? program.resolve(call.owner(), call.from())
            : null;
    boolean helper = call.owner().contains("Format") || call.owner().contains("/util/");
    return type != null
        && ((program.hasRole(type, Role.SILENT) && !helper)
            || (program.isTap(type) && call.name().equals("count")));
  }

  private static String parameters(Site call) {
    return call.descriptor().substring(1, call.descriptor().indexOf(')'));
  }
}

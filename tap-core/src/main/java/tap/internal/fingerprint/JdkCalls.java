package tap.internal.fingerprint;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import tap.internal.fingerprint.Undeclared.Kind;

/** The JDK's calls whose results depend on more than their arguments. */
final class JdkCalls {
  /** By class, then a dot and a method's name; a class alone stands for all of its methods. */
  private static final Map<String, Kind> KINDS = new HashMap<>();

  private static final Set<String> PURE_FILE_METHODS =
      Names.of(
          "<init> getName getParent getParentFile getPath isAbsolute toPath toString equals"
              + " hashCode compareTo");

  static {
    add(Kind.CLOCK, "java/lang/", "System.currentTimeMillis System.nanoTime");
    add(
        Kind.CLOCK,
        "java/time/",
        "Clock.system Clock.systemUTC Clock.systemDefaultZone Clock.tickMillis Clock.tickSeconds"
            + " Clock.tickMinutes InstantSource.system");
    add(
        Kind.ENVIRONMENT,
        "java/lang/",
        "System.getenv Runtime.exec Runtime.availableProcessors Runtime.maxMemory"
            + " Runtime.freeMemory Runtime.totalMemory ProcessBuilder.start"
            + " ProcessBuilder.startPipeline ProcessBuilder.environment ProcessHandle"
            + " management/ManagementFactory");
    add(Kind.ENVIRONMENT, "java/", "util/prefs/Preferences io/Console");
    add(
        Kind.PROPERTY,
        "java/lang/",
        "System.getProperty System.getProperties Integer.getInteger Long.getLong"
            + " Boolean.getBoolean");
    add(Kind.RANDOMNESS, "java/", "lang/Math.random lang/StrictMath.random security/SecureRandom");
    add(
        Kind.RANDOMNESS,
        "java/util/",
        "UUID.randomUUID concurrent/ThreadLocalRandom.current random/RandomGenerator.getDefault"
            + " random/RandomGenerator.of");
    add(
        Kind.NETWORK,
        "java/net/",
        "Socket ServerSocket DatagramSocket MulticastSocket NetworkInterface URLConnection"
            + " HttpURLConnection URL.openStream URL.openConnection URL.getContent"
            + " InetAddress.getByName InetAddress.getAllByName InetAddress.getLocalHost"
            + " InetAddress.getHostName InetAddress.getCanonicalHostName InetAddress.isReachable"
            + " http/HttpClient");
    add(
        Kind.NETWORK,
        "java/nio/channels/",
        "SocketChannel ServerSocketChannel DatagramChannel AsynchronousSocketChannel");
    add(
        Kind.NETWORK,
        "java/",
        "sql/DriverManager sql/Connection rmi/Naming rmi/registry/LocateRegistry");
    add(
        Kind.NETWORK,
        "javax/",
        "sql/DataSource net/SocketFactory net/ssl/SSLSocketFactory naming/InitialContext"
            + " naming/directory/InitialDirContext");
    add(
        Kind.FILE,
        "java/io/",
        "FileInputStream.<init> FileOutputStream.<init> FileReader.<init> FileWriter.<init>"
            + " RandomAccessFile.<init>");
    add(
        Kind.FILE,
        "java/nio/",
        "file/Files file/Path.toRealPath file/FileSystems.newFileSystem channels/FileChannel.open"
            + " channels/AsynchronousFileChannel.open file/spi/FileSystemProvider");
    add(Kind.FILE, "java/util/", "zip/ZipFile.<init> jar/JarFile.<init>");
  }

  private JdkCalls() {}

  private static void add(Kind kind, String prefix, String names) {
    for (String name : names.split(" ", 0)) {
      KINDS.put(prefix.concat(name), kind);
    }
  }

  /** What a call to a JDK class depends on; null if nothing but its arguments. */
  static @Nullable Kind kindOf(String owner, String name, String descriptor) {
    Kind listed = KINDS.getOrDefault(owner + "." + name, KINDS.get(owner));
    if (listed != null) {
      return listed;
    }
    if (owner.startsWith("java/time/")) {
      boolean now = name.equals("now") || name.equals("dateNow");
      return now && !descriptor.contains("/Clock;") ? Kind.CLOCK : null;
    }
    boolean bare = name.equals("<init>") && descriptor.equals("()V");
    return switch (owner) {
      case "java/util/Date" -> bare ? Kind.CLOCK : null;
      case "java/util/Calendar", "java/util/GregorianCalendar" ->
          name.equals("getInstance") || (name.equals("<init>") && !descriptor.startsWith("(I"))
              ? Kind.CLOCK
              : null;
      case "java/util/Random", "java/util/SplittableRandom" -> bare ? Kind.RANDOMNESS : null;
      case "java/util/random/RandomGeneratorFactory" ->
          name.equals("create") && descriptor.startsWith("()") ? Kind.RANDOMNESS : null;
      case "java/util/Collections" ->
          name.equals("shuffle") && !descriptor.contains("Random") ? Kind.RANDOMNESS : null;
      case "java/io/File" -> PURE_FILE_METHODS.contains(name) ? null : Kind.FILE;
      case "java/io/PrintWriter", "java/io/PrintStream", "java/util/Formatter" ->
          name.equals("<init>")
                  && (descriptor.startsWith("(Ljava/lang/String;") || takesFile(descriptor))
              ? Kind.FILE
              : null;
      case "java/util/Scanner", "java/security/KeyStore" ->
          takesFile(descriptor) ? Kind.FILE : null;
      default -> owner.startsWith("javax/") && takesFile(descriptor) ? Kind.FILE : null;
    };
  }

  /**
   * Whether the calling method shows a listed call to be harmless: it opens the URL of a resource,
   * or sets a new calendar to a time of its own.
   */
  static boolean isExcused(String owner, MethodCode caller) {
    boolean findsResource = false;
    boolean makesUrl = false;
    boolean setsCalendar = false;
    for (Instruction each : caller.instructions) {
      findsResource |= Lookups.findsResource(each.name);
      makesUrl |=
          each.name.equals("toURL")
              || (each.owner.equals("java/net/URL") && each.name.equals("<init>"));
      setsCalendar |=
          each.owner.endsWith("Calendar")
              && (each.name.equals("setTime")
                  || each.name.equals("setTimeInMillis")
                  || (each.name.equals("clear") && each.descriptor.equals("()V")));
    }
    return owner.startsWith("java/net/URL")
        ? findsResource && !makesUrl
        : owner.endsWith("Calendar") && setsCalendar;
  }

  /** Whether a call to the JDK or a library uses a file. A library does if it is given one. */
  static boolean usesFile(Instruction call) {
    return call.owner.startsWith("java/")
        ? kindOf(call.owner, call.name, call.descriptor) == Kind.FILE
        : takesFile(call.descriptor);
  }

  /** Where the paths are among the arguments of a call that uses files, counting its receiver. */
  static List<Integer> pathArguments(Instruction call) {
    List<Integer> positions = new ArrayList<>();
    boolean made = call.name.equals("<init>");
    int first = call.opcode == Opcodes.INVOKESTATIC ? 0 : 1;
    if (first == 1 && !made && takesFile("(L" + call.owner + ";)")) {
      positions.add(0);
    }
    Type[] types = Type.getArgumentTypes(call.descriptor);
    for (int i = 0; i < types.length; i++) {
      String type = types[i].getDescriptor();
      boolean name = i == 0 && made && !takesFile(call.descriptor) && type.endsWith("/String;");
      if (name || takesFile(type + ")")) {
        positions.add(first + i);
      }
    }
    return positions;
  }

  private static boolean takesFile(String descriptor) {
    String parameters = descriptor.substring(0, descriptor.indexOf(')') + 1);
    return parameters.contains("Ljava/io/File;") || parameters.contains("Ljava/nio/file/Path;");
  }
}

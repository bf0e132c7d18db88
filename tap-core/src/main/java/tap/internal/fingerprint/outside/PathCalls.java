package tap.internal.fingerprint.outside;

import static tap.internal.fingerprint.outside.PathText.UNKNOWN;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import tap.internal.fingerprint.code.MethodCode;
import tap.internal.fingerprint.code.Names;
import tap.internal.fingerprint.code.Site;

/** What the calls that build and carry paths give, for a {@link PathFlow}. */
final class PathCalls {
  /** These give their first argument in another form, or some of its members. */
  private static final Set<String> CARRYING =
      Names.of(
          "toPath toFile toString toURI toURL create normalize"
              + " getPath valueOf"
              + " requireNonNull iterator next get getValue values stream sorted filter"
              + " distinct limit skip toList toArray collect findFirst orElseThrow asList copyOf"
              + " ofNullable intValue entrySet toExternalForm");

  /** These give one of their arguments. */
  private static final Set<String> CHOOSING = Names.of("of orElse requireNonNullElse");

  /** These give each member of their receiver to a lambda. */
  private static final Set<String> VISITING =
      Names.of("forEach forEachOrdered map flatMap filter peek anyMatch ifPresent mapToLong");

  private static final Set<String> LISTING =
      Names.of("list walk find newDirectoryStream listFiles");

  private final PathFlow flow;
  private final PathFlow.Facts facts;

  PathCalls(PathFlow flow, PathFlow.Facts facts) {
    this.flow = flow;
    this.facts = facts;
  }

  Set<String> result(Site call) {
    String name = call.name();
    String owner = call.owner();
    if (ContextCalls.getsParameter(call)) {
      return PathText.each(flow.operand(call, 1), facts::parameter);
    } else if (owner.equals(ContextCalls.CONTEXT)) {
      return name.equals("inputPath") ? Set.of(PathText.INPUT) : UNKNOWN;
    } else if (owner.equals("tap/format/InputFile") && name.equals("path")) {
      return Set.of(PathText.INPUT);
    } else if (name.startsWith("createTemp")
        || name.equals("getResource")
        || name.startsWith("getSystemResource")
        || name.equals("getResources")) {
      return Set.of(PathText.ACCOUNTED);
    }
    boolean looksUp =
        owner.equals("com/typesafe/config/Config")
            ? name.startsWith("getString")
            : (owner.endsWith("Map") || owner.endsWith("/Properties"))
                && Set.of("get", "getProperty", "getOrDefault").contains(name);
    if (looksUp && isOnEnvironment(call)) {
      return PathText.each(flow.operand(call, 1), key -> settingOrElse(true, key, call, 2));
    }
    Set<String> found = looksUp ? flow.lookedUp(call) : null;
    if (found != null) {
      boolean mayLack = found.size() < flow.operand(call, 1).size() && call.operandCount() > 2;
      return mayLack ? PathText.union(List.of(found, flow.operand(call, 2))) : found;
    }
    Set<String> texts =
        switch (owner) {
          case "java/nio/file/FileSystem" ->
              name.equals("getPath") && isDefaultFileSystem(call) ? joined(call, 1) : UNKNOWN;
          case "java/io/File", "java/nio/file/Path", "java/nio/file/Paths", "java/nio/file/Files" ->
              ofPathCall(call);
          case "java/lang/String", "java/lang/StringBuilder" -> ofTextCall(call);
          case "java/net/URL", "java/net/URI" -> ofUrlCall(call);
          case "java/lang/System" -> setting(call);
          case "java/lang/Class" -> name.equals("getName") ? flow.operand(call, 0) : UNKNOWN;
          default -> null;
        };
    if (texts != null) {
      return texts;
    } else if (!owner.startsWith("java/")) {
      return flow.returnedBy(call);
    } else if (name.equals("map")) {
      List<Site> function = call.operandCount() == 2 ? call.operand(1) : List.of();
      MethodCode body = function.size() == 1 ? function.get(0).lambda() : null;
      return body == null ? UNKNOWN : flow.returned(List.of(body));
    }
    boolean computes = Names.startsWithAny(owner, Set.of("java/time/", "java/math/"));
    if ((computes && !name.equals("toString"))
        || owner.startsWith("java/util/function/")
        || (name.equals("collect")
            && !call.operand(1).stream().allMatch(PathCalls::keepsMembers))) {
      return UNKNOWN;
    }
    List<Set<String>> all = new ArrayList<>();
    int count = call.operandCount();
    int carried =
        CHOOSING.contains(name) || call.what().equals("Objects.toString")
            ? count
            : CARRYING.contains(name) ? 1 : 0;
    if (name.equals("getProperty") || name.equals("getOrDefault")) {
      all.add(flow.operand(call, 0));
      all.add(count > 2 ? flow.operand(call, 2) : Set.of());
    }
    for (int i = 0; i < Math.min(carried, count); i++) {
      all.add(flow.operand(call, i));
    }
    return all.isEmpty() ? UNKNOWN : PathText.union(all);
  }

  private static boolean keepsMembers(Site collector) {
    return collector.name().matches("to(Unmodifiable)?(List|Set)");
  }

  private Set<String> setting(Site call) {
    boolean environment = call.name().equals("getenv");
    if (call.operandCount() == 0 || !(environment || call.name().equals("getProperty"))) {
      return UNKNOWN;
    }
    return PathText.each(flow.operand(call, 0), name -> settingOrElse(environment, name, call, 1));
  }

  private Set<String> settingOrElse(boolean environment, String name, Site call, int fallback) {
    Set<String> value = facts.setting(environment, name);
    return PathText.union(
        List.of(
            value.isEmpty() && call.operandCount() > fallback
                ? flow.operand(call, fallback)
                : value,
            environment ? Set.of() : flow.assignedTo(name)));
  }

  private static boolean isOnEnvironment(Site call) {
    return call.operand(0).stream().allMatch(map -> map.what().equals("System.getenv"));
  }

  private @Nullable Set<String> ofUrlCall(Site call) {
    if (call.name().equals("<init>")) {
      return call.operandCount() == 2 ? flow.operand(call, 1) : UNKNOWN;
    }
    return call.name().equals("getFile") ? flow.operand(call, 0) : null;
  }

  private @Nullable Set<String> ofPathCall(Site call) {
    int count = call.operandCount();
    if (LISTING.contains(call.name())) {
      boolean namesOnly = call.descriptor().endsWith("String;");
      return namesOnly ? UNKNOWN : PathText.join(flow.operand(call, 0), UNKNOWN);
    }
    return switch (call.name()) {
      case "<init>" ->
          count == 2
              ? flow.operand(call, 1)
              : PathText.join(flow.operandOr(call, 1, "."), flow.operand(call, 2));
      case "of", "get" -> count == 1 ? flow.operand(call, 0) : joined(call, 0);
      case "getAbsolutePath",
          "getAbsoluteFile",
          "getCanonicalPath",
          "getCanonicalFile",
          "toURI",
          "toUri",
          "toAbsolutePath",
          "toRealPath" ->
          PathText.absolute(flow.operand(call, 0));
      case "resolve" -> PathText.resolve(flow.operand(call, 0), flow.operand(call, 1));
      case "resolveSibling" ->
          PathText.resolve(PathText.parents(flow.operand(call, 0)), flow.operand(call, 1));
      case "getParent", "getParentFile" -> PathText.parents(flow.operand(call, 0));
      default -> null;
    };
  }

  /** The path that a call makes of a first name and the further ones that follow it. */
  private Set<String> joined(Site call, int first) {
    Set<String> path = PathText.dotIfEmpty(flow.operand(call, first));
    for (Set<String> name : varargs(call)) {
      path = PathText.join(path, name);
    }
    return path;
  }

  private static boolean isDefaultFileSystem(Site call) {
    return call.operand(0).stream().allMatch(each -> each.what().equals("FileSystems.getDefault"));
  }

  private @Nullable Set<String> ofTextCall(Site call) {
    return switch (call.name()) {
      case "<init>" ->
          call.descriptor().equals("(Ljava/lang/String;)V")
              ? flow.operand(call, 1)
              : call.descriptor().equals("()V") ? Set.of("") : UNKNOWN;
      case "concat", "append" ->
          call.operandCount() == 2
              ? PathText.concat(flow.operand(call, 0), flow.operandOr(call, 1, "null"))
              : UNKNOWN;
      case "trim", "strip" -> PathText.each(flow.operand(call, 0), text -> Set.of(text.strip()));
      case "split" -> split(flow.operand(call, 0), flow.operand(call, 1));
      case "format", "formatted" -> {
        List<Set<String>> all = new ArrayList<>();
        for (String pattern : flow.operand(call, call.descriptor().contains("Locale") ? 1 : 0)) {
          String plain = pattern.replaceFirst("(?s)%(?![sd]).*", PathText.ANY);
          all.add(PathText.fill(plain, "%[sd]", varargs(call)));
        }
        yield PathText.union(all);
      }
      default -> null;
    };
  }

  private static Set<String> split(Set<String> texts, Set<String> separators) {
    try {
      return PathText.each(
          texts,
          text -> PathText.each(separators, separator -> PathText.of(text.split(separator, 0))));
    } catch (PatternSyntaxException e) {
      return UNKNOWN;
    }
  }

  private List<Set<String>> varargs(Site call) {
    List<Site> arrays = call.operand(call.operandCount() - 1);
    return arrays.size() == 1 && arrays.get(0).opcode() == Opcodes.ANEWARRAY
        ? flow.elements(arrays.get(0))
        : List.of(UNKNOWN);
  }

  /** What the JDK passes to the lambda made at a site, after the values that it captures. */
  Set<String> givenToLambda(Site lambda, int position) {
    Site taker = lambda.uses().size() == 1 ? lambda.uses().get(0).site() : lambda;
    if (position > 0 || !taker.hasReceiver() || !taker.owner().startsWith("java/")) {
      return UNKNOWN;
    } else if (taker.name().equals("computeIfAbsent")) {
      return flow.operand(taker, 1);
    }
    boolean visits = VISITING.contains(taker.name()) && !taker.owner().endsWith("Map");
    return visits ? flow.operand(taker, 0) : UNKNOWN;
  }

  /** The result of {@code +} on strings, as javac compiles it by default. */
  Set<String> concatenation(Site site) {
    if (!(site.instruction instanceof InvokeDynamicInsnNode dynamic)
        || !dynamic.bsm.getName().equals("makeConcatWithConstants")
        || dynamic.bsmArgs.length != 1) {
      return UNKNOWN;
    }
    List<Set<String>> arguments = new ArrayList<>();
    for (int i = 0; i < site.operandCount(); i++) {
      arguments.add(flow.operandOr(site, i, "null"));
    }
    return PathText.fill(dynamic.bsmArgs[0].toString(), "\1", arguments);
  }
}

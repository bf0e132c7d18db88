package tap.internal.fingerprint.analysis;

import java.io.File;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.xml.XMLConstants;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import tap.internal.fingerprint.Undeclared.Kind;
import tap.internal.fingerprint.code.Names;
import tap.internal.fingerprint.code.Site;
import tap.internal.fingerprint.outside.Includes;
import tap.internal.fingerprint.outside.OutsideCalls;
import tap.internal.fingerprint.outside.PathFlow;
import tap.internal.fingerprint.outside.PathText;

/**
 * Judges the calls that parse XML or a Typesafe configuration, since a document can have its parser
 * open other files. Those that a known file names become dependencies. Any other document is
 * undeclared, unless its parser is forbidden to open anything.
 */
final class Documents {
  private static final Set<String> PARSING =
      Names.of(
          "parse parseURI createXMLStreamReader createXMLEventReader newTransformer newTemplates"
              + " newTransformerHandler transform newSchema validate evaluate evaluateExpression");
  private static final Set<String> STREAMS =
      Names.of("InputStream Reader InputSource Source Source[] LSInput");

  /** What passes on the text of a stream or a file unchanged. */
  private static final Set<String> WRAPPERS =
      Names.of(
          "BufferedInputStream BufferedReader InputStreamReader InputSource StreamSource SAXSource");

  /** What has been parsed already, by a call that is judged for itself. */
  private static final Set<String> PARSED = Names.of("DOMSource StAXSource");

  /** The settings with which a factory's parsers open nothing, and the value that each needs. */
  private static final Map<String, Object> FORBIDDING =
      Map.of(
          XMLConstants.FEATURE_SECURE_PROCESSING,
          true,
          XMLConstants.ACCESS_EXTERNAL_DTD,
          "",
          "http://apache.org/xml/features/disallow-doctype-decl",
          true,
          "javax.xml.stream.supportDTD",
          false);

  private final Reach reach;
  private final List<Site> calls = new ArrayList<>();

  Documents(Reach reach) {
    this.reach = reach;
  }

  /** Takes a call to the JDK or to a library that counts whole. */
  void add(Site call) {
    boolean xml = Names.startsWithAny(call.owner(), Set.of("javax/xml/", "org/xml/", "org/w3c/"));
    if (isOfConfiguration(call)
        ? call.name().matches("parse(String|Reader|File.*|URL)")
        : xml && PARSING.contains(call.name())) {
      calls.add(call);
    }
  }

  private static boolean isOfConfiguration(Site call) {
    return call.owner().endsWith("/ConfigFactory");
  }

  /** Call it once all of the stage's code is known. */
  void judge(PathFlow flow) {
    for (Site call : calls) {
      boolean known =
          call.name().equals("parseString")
              ? flow.trace(call, 0).stream()
                  .allMatch(text -> !PathText.isOpen(text) && Includes.areAbsentFrom(text))
              : follow(call, call, flow, new HashSet<>());
      if (!known && !opensNothing(call) && !reach.outside.countsByValue(call, flow)) {
        Kind kind = isOfConfiguration(call) ? Kind.CONFIGURATION : Kind.DOCUMENT;
        reach.parts.add(reach.undeclared(kind, call.what(), call));
      }
    }
  }

  /** Follows what a call is given back to its files. False if some of it is from elsewhere. */
  private boolean follow(Site call, Site parser, PathFlow flow, Set<Site> seen) {
    boolean known = true;
    for (int operand : OutsideCalls.locations(call)) {
      for (String text : flow.trace(call, operand)) {
        String path = PathText.local(text);
        // A remote or wholly unknown location is undeclared as it is.
        if (path != null && !PathText.UNKNOWN.contains(path)) {
          known &= PathText.knownPart(path).equals(path) && search(path, parser);
        }
      }
    }
    Type[] types = Type.getArgumentTypes(call.descriptor());
    for (int i = 0; i < types.length; i++) {
      if (STREAMS.contains(Names.label(types[i].getClassName()))) {
        for (Site origin : reach.graph.origins(call, call.hasReceiver() ? i + 1 : i)) {
          known &= !seen.add(origin) || followStream(origin, parser, flow, seen);
        }
      }
    }
    return known;
  }

  private boolean followStream(Site origin, Site parser, PathFlow flow, Set<Site> seen) {
    Site maker = origin.opcode() == Opcodes.NEW ? origin.constructor() : origin;
    if (maker == null || !(maker.instruction instanceof MethodInsnNode)) {
      return false;
    }
    String type = Names.label(maker.owner());
    boolean opens = reach.outside.kindOf(maker) != null && !OutsideCalls.locations(maker).isEmpty();
    return PARSED.contains(type)
        || ((opens || (WRAPPERS.contains(type) && !maker.descriptor().startsWith("()")))
            && follow(maker, parser, flow, seen));
  }

  /** Makes dependencies of the files that a document names. False if it may name more. */
  private boolean search(String document, Site parser) {
    Includes includes = new Includes(PathText.tidy(document));
    for (String path : includes.paths) {
      reach.observations.ask(Observations.STAMP + path);
      if (new File(path).isFile()) {
        String what = parser.what() + " (" + path + ")";
        reach.outside.dependOn(path, reach.undeclared(Kind.FILE, what, parser));
      }
    }
    return includes.isComplete();
  }

  /** Whether every factory that may have made a call's parser forbids it to open anything. */
  private boolean opensNothing(Site call) {
    String api =
        call.owner().startsWith("org/xml/")
            ? "javax/xml/parsers/"
            : call.owner().substring(0, call.owner().lastIndexOf('/') + 1);
    Set<Site> factories = new HashSet<>();
    Set<Site> restricted = new HashSet<>();
    for (Site site : reach.graph.sites()) {
      if (site.name().equals("setXIncludeAware") && !isConstant(site, 1, false)) {
        return false;
      } else if (!site.owner().startsWith(api) || site.owner().endsWith("OutputFactory")) {
        continue;
      }
      if (site.opcode() == Opcodes.INVOKESTATIC && site.name().startsWith("new")) {
        factories.add(site);
      } else if (forbids(site)) {
        restricted.addAll(reach.graph.origins(site, 0));
      }
    }
    return !factories.isEmpty() && restricted.containsAll(factories);
  }

  private boolean forbids(Site call) {
    return call.name().startsWith("set")
        && FORBIDDING.entrySet().stream()
            .anyMatch(
                each -> isConstant(call, 1, each.getKey()) && isConstant(call, 2, each.getValue()));
  }

  /** Whether an operand is always a text, or a truth value whether boxed or not. */
  private boolean isConstant(Site call, int operand, Object value) {
    Set<Site> origins = reach.graph.origins(call, operand);
    for (Site origin : origins) {
      boolean same =
          origin.instruction instanceof LdcInsnNode load
              ? load.cst.equals(value)
              : origin.what().equals("Boolean.valueOf")
                  ? isConstant(origin, 0, value)
                  : value instanceof Boolean on
                      && (origin.opcode() == (on ? Opcodes.ICONST_1 : Opcodes.ICONST_0)
                          || origin.what().equals(on ? "Boolean.TRUE" : "Boolean.FALSE"));
      if (!same) {
        return false;
      }
    }
    return !origins.isEmpty();
  }
}

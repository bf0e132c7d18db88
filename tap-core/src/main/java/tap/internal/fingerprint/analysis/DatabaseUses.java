package tap.internal.fingerprint.analysis;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tap.internal.fingerprint.Undeclared;
import tap.internal.fingerprint.Undeclared.Kind;
import tap.internal.fingerprint.code.CallGraph;
import tap.internal.fingerprint.code.Names;
import tap.internal.fingerprint.code.Site;
import tap.internal.fingerprint.outside.Databases;
import tap.internal.fingerprint.outside.OutsideCalls;
import tap.internal.fingerprint.outside.PathFlow;
import tap.internal.fingerprint.outside.PathText;

/**
 * Judges a stage's use of databases. An embedded one is a dependency on its files, unless the SQL
 * that it is given reaches beyond them.
 */
final class DatabaseUses {
  private static final Set<String> TAKING_SQL =
      Names.of("execute executeQuery executeUpdate prepareStatement prepareCall");

  /** What H2 and SQLite have for the clock, random numbers and other files. */
  private static final Pattern OUTSIDE =
      Pattern.compile(
          "(?i)'now'|\\b(current_(date|time|timestamp)\\b|localtime(stamp)?\\b(?!')|sysdate\\b"
              + "|(now|curdate|curtime|date|time|datetime|julianday|unixepoch)\\(\\s*\\)"
              + "|(rand|random|randomblob|random_uuid|secure_rand|uuid)\\("
              + "|(csvread|file_read|link_schema|load_extension)\\(|runscript\\s|attach\\s+(database|['?]))");

  /** What changes a connection and leaves its files alone. */
  private static final Pattern FOR_THE_SESSION =
      Pattern.compile("(?i)^\\s*(create\\s+(\\w+\\s+)?temp|pragma|set\\s|attach)");

  private final Reach reach;
  private final List<Site> connections = new ArrayList<>();
  private final Map<Site, String> outsideSql = new LinkedHashMap<>();
  private boolean knowsUrl;
  private boolean readsFiles;

  /** Whether other code may have used the same connection before. */
  private boolean isShared;

  DatabaseUses(Reach reach) {
    this.reach = reach;
  }

  /** Whether a call opens a connection, or says where one is to lead. */
  static boolean connects(Site call) {
    return OutsideCalls.jdbcUrl(call) >= 0 || call.name().equals("getConnection");
  }

  /** Takes a call that {@link #connects}. */
  void connect(Site call, PathFlow flow) {
    int url = OutsideCalls.jdbcUrl(call);
    if (url < 0) {
      connections.add(call);
    } else {
      Undeclared found = reach.undeclared(Kind.DATABASE, call.what(), call);
      flow.trace(call, url).forEach(text -> open(text, found));
    }
  }

  /** Takes the JDBC URL of a connection or a data source in a value. */
  void held(String url, Undeclared otherwise) {
    isShared = true;
    open(url, otherwise);
  }

  private void open(String url, Undeclared otherwise) {
    knowsUrl = true;
    List<String> files = Databases.filesOf(url);
    readsFiles |= !files.isEmpty();
    if (files.isEmpty()) {
      reach.parts.add(otherwise);
    }
    files.forEach(file -> reach.outside.dependOn(PathText.tidy(file), otherwise));
  }

  /** Takes a text of the team's code, which may be a piece of a query. */
  void text(String text, Site site) {
    Matcher found = OUTSIDE.matcher(reach.program.isOwn(site.from()) ? text : "");
    if (found.find()) {
      outsideSql.put(site, found.group());
    }
  }

  /** Call it once all connections have been taken. */
  void judge(PathFlow flow) {
    // A data source is judged by its URL, where it was made or in the value that holds it.
    for (Site call : knowsUrl ? List.<Site>of() : connections) {
      reach.parts.add(reach.undeclared(Kind.DATABASE, call.what(), call));
    }
    if (!readsFiles) {
      return;
    }
    for (Site call : reach.graph.sites()) {
      if (takesSql(call)) {
        for (String sql : flow.trace(call, 1)) {
          text(sql, call);
          if (PathText.UNKNOWN.contains(sql)) {
            outsideSql.put(call, call.what());
          }
        }
      }
    }
    outsideSql.forEach((site, what) -> reach.parts.add(reach.undeclared(Kind.SQL, what, site)));
    if (isShared) {
      judgeSession(reach.settings.launchCode());
    }
  }

  private void judgeSession(CallGraph launch) {
    PathFlow flow = reach.paths(launch);
    for (Site call : launch.sites()) {
      if (takesSql(call)
          && reach.program.isOwn(call.from())
          && !reach.graph.contains(call.method)
          && flow.trace(call, 1).stream().anyMatch(FOR_THE_SESSION.asPredicate())) {
        reach.parts.add(reach.undeclared(Kind.SETTING, call.what(), call));
      }
    }
  }

  private static boolean takesSql(Site call) {
    return call.owner().startsWith("java/sql/")
        && TAKING_SQL.contains(call.name())
        && call.operandCount() > 1;
  }
}

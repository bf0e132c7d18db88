package tap.cassandra;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static tap.cassandra.Server.PASSWORD;
import static tap.cassandra.Server.STORE_PASSWORD;
import static tap.cassandra.Server.writing;
import static tap.testing.TapAssertions.assertRows;
import static tap.testing.TapAssertions.assertRun;

import java.io.IOException;
import java.io.ObjectOutputStream;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import tap.Phase;
import tap.Pipe;
import tap.RunReport;
import tap.testing.Workspace;
import tap.testing.WorkspaceExtension;
import tap.type.RecordType;

@ExtendWith(WorkspaceExtension.class)
class ConnectionTest {
  record Entry(int id) {}

  private static final List<Entry> ENTRIES = IntStream.range(0, 50).mapToObj(Entry::new).toList();

  @BeforeAll
  static void createTable() {
    Server.create("guarded", "(id int PRIMARY KEY)");
  }

  private static CassandraTable guarded(Cassandra cluster) {
    return cluster.table(Server.KEYSPACE, "guarded");
  }

  private static Cassandra encrypted() {
    Path store = Server.get().store;
    return Server.cluster().trustStore(store, STORE_PASSWORD).keyStore(store, STORE_PASSWORD);
  }

  @Test
  void noPasswordIsStoredOrSerializedOnEitherEngine(Workspace workspace) throws Exception {
    CassandraTable table = guarded(encrypted()).splits(3);
    for (String engine : List.of("local", "hadoop")) {
      Server.cql("TRUNCATE guarded");
      workspace
          .tap()
          .engine(engine)
          .produces(writing(table, Entry.class, ENTRIES))
          .run()
          .write(workspace.path(engine + ".json"));
      assertRows(Server.select("SELECT id FROM guarded"))
          .areAll(ENTRIES.stream().map(entry -> "" + entry.id()).toList());
      Pipe<Entry> copy = Pipe.of(Entry.class).at(engine);
      new Phase().reads(table.pipe(Entry.class)).writes(copy);
      workspace.tap().engine(engine).produces(copy).run().write(workspace.path(engine + ".html"));
      assertRows(workspace.rows(engine, Entry.class)).areAll(ENTRIES);
    }

    try (var out = new ObjectOutputStream(Files.newOutputStream(workspace.path("splits")))) {
      out.writeObject(table.<Entry>source().splits(RecordType.of(Entry.class), 1 << 20));
      out.writeObject(table.sink());
    }
    try (Stream<Path> files = Files.walk(workspace.path(""))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        assertThat(Files.readString(file, ISO_8859_1))
            .as("%s", file)
            .doesNotContain(PASSWORD, STORE_PASSWORD);
      }
    }
    assertThat(Server.select("SELECT ssl_enabled FROM system_views.clients")).contains("true");
  }

  @Test
  void aNewPasswordRerunsNothing(Workspace workspace) {
    Server.cql("CREATE ROLE bob WITH PASSWORD = 'first' AND LOGIN = true");
    Function<String, RunReport> run =
        password -> {
          CassandraTable table = guarded(Server.cluster().login("bob", password));
          Pipe<Entry> copy = Pipe.of(Entry.class).at("copy");
          new Phase().named("read").reads(table.version("1").pipe(Entry.class)).writes(copy);
          return workspace.run(copy, writing(table, Entry.class, ENTRIES));
        };
    assertThat(run.apply("first").ran()).containsExactlyInAnyOrder("read", "write");
    Server.cql("ALTER ROLE bob WITH PASSWORD = 'second'");
    assertRun(run.apply("second")).ranNothing();
  }

  private static void assertRefused(Workspace workspace, Cassandra cluster, String message) {
    assertThatThrownBy(() -> workspace.rows(guarded(cluster).pipe(Entry.class)))
        .hasMessageContaining(message)
        .hasMessageNotContainingAny(PASSWORD, STORE_PASSWORD, "a wrong one");
  }

  @Test
  void aRefusalSaysWhatToDo(Workspace workspace) {
    Cassandra anonymous = Cassandra.at("127.0.0.1:" + Server.get().port);
    Path store = Server.get().store;
    assertRefused(workspace, anonymous, "it asks for a login");
    assertRefused(
        workspace,
        anonymous.login("ann", "a wrong one"),
        "refused the user name or password of ann");
    assertRefused(workspace, Server.cluster().tls(), "its certificate is not trusted");
    assertRefused(
        workspace, Server.cluster().trustStore(store, STORE_PASSWORD), "client certificate");
    assertRefused(workspace, Server.cluster().datacenter("dc9"), "Its data centres: datacenter1");
    assertThatThrownBy(() -> anonymous.trustStore(store, "a wrong one"))
        .hasMessageContaining("Give a PKCS12 or JKS file and its password");
  }

  /** A socket that is bound but does not listen keeps its port, and refuses connections. */
  @Test
  void aRefusedPortIsExplained(Workspace workspace) throws IOException {
    try (Socket any = new Socket();
        Socket thrift = new Socket()) {
      any.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      assertRefused(
          workspace, Cassandra.at("127.0.0.1", any.getLocalPort()), "nothing answers there");
      try {
        thrift.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 9160));
      } catch (BindException e) {
        assumeTrue(false, "another program has port 9160");
      }
      assertRefused(workspace, Cassandra.at("127.0.0.1", 9160), "Thrift, which is gone");
    }
  }

  @Test
  void addressesAndNamesAreChecked() {
    assertThat(Cassandra.at("b:1, a, ::1, [::2]:7")).hasToString("[::1]:9042,[::2]:7,a:9042,b:1");
    assertThatThrownBy(() -> Cassandra.at("cql://ann:hush@db"))
        .hasMessageContaining("host:port")
        .hasMessageNotContaining("hush");
    assertThatThrownBy(() -> Cassandra.at("a").table("k", "t'; --"))
        .hasMessageContaining("cannot name a keyspace or table");
  }
}

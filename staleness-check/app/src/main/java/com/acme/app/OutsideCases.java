package com.acme.app;

import com.acme.common.Rules;
import com.google.common.io.Files;
import java.io.File;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Calendar;
import java.util.Date;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import org.apache.commons.configuration2.builder.fluent.Configurations;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;

/** Mappers that read files, databases, the environment or the clock. */
final class OutsideCases {
  private static final String H2 = "jdbc:h2:./rates";
  private static final String SQLITE = "jdbc:sqlite:rates.db";

  private OutsideCases() {}

  static void declare(App app) {
    app.add("shared-file", line -> Rules.fromFile());
    app.add("shared-file-with-version", line -> Rules.fromFile()).version("1");
    app.add("shared-environment", line -> Rules.fromEnvironment());
    app.add("shared-clock", line -> Rules.fromClock());
    app.add("property", line -> System.getProperty("level"));
    app.add("calendars", line -> age() > 0);
    app.add("kotlin-file", line -> Words.fromFile());
    app.add(
        "guava-file",
        line -> Files.asCharSource(new File("rate.cfg"), StandardCharsets.UTF_8).read());
    app.add(
        "commons-io-file",
        line -> FileUtils.readFileToString(new File("rate.cfg"), StandardCharsets.UTF_8));
    app.add(
        "commons-io-url",
        line -> IOUtils.toString(URI.create("file:rate.cfg").toURL(), StandardCharsets.UTF_8));
    app.add(
        "commons-configuration",
        line -> new Configurations().properties("rates.properties").getString("rate"));
    app.add(
        "xml",
        line ->
            DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse("rates.xml")
                .getDocumentElement()
                .getTextContent());
    app.add("h2", line -> lookUp(H2)).dependsOn("rates.mv.db");
    app.add("sqlite", line -> lookUp(SQLITE)).dependsOn("rates.db");
    app.add("sqlite-undeclared", line -> lookUp(SQLITE));
  }

  private static int age() {
    Calendar born = Calendar.getInstance();
    born.setTime(new Date(0));
    return Calendar.getInstance().get(Calendar.YEAR) - born.get(Calendar.YEAR);
  }

  private static String lookUp(String url) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement query = connection.createStatement();
        ResultSet rows = query.executeQuery("select rate from rates")) {
      rows.next();
      return rows.getString(1);
    }
  }

  static void writeDatabases(String rate) throws SQLException {
    for (String url : List.of(H2, SQLITE)) {
      try (Connection connection = DriverManager.getConnection(url);
          Statement update = connection.createStatement()) {
        update.execute("drop table if exists rates");
        update.execute("create table rates (rate varchar(9))");
        update.execute("insert into rates values ('" + rate + "')");
      }
    }
  }
}

package com.acme.app;

import com.acme.common.Rules;
import java.util.ArrayList;
import java.util.List;
import org.partner.fx.Exchange;
import tap.MapFunction;
import tap.Phase;
import tap.Pipe;
import tap.RunReport;
import tap.Tap;

/** Runs one phase for each case, and prints what became of it. The argument is a rate. */
public final class App {
  /** What a case makes of a line. */
  interface Case extends java.io.Serializable {
    Object apply(String line) throws Exception;
  }

  private final Tap tap = new Tap(App.class).vouchFor("org.partner.geo");
  private final Pipe<String> lines = Pipe.of(String.class).at("in");
  private final List<String> names = new ArrayList<>();

  public static void main(String[] args) throws Exception {
    if (args[0].equals("databases")) {
      OutsideCases.writeDatabases(args[1]);
      return;
    }
    Rules.setRate(args[0]);
    Exchange.get().with("EUR", args[0]);
    App app = new App();
    LibraryCases.declare(app, args[0]);
    OutsideCases.declare(app);
    IdiomCases.declare(app, args[0]);
    RunReport report = app.tap.run();
    for (String name : app.names) {
      boolean ran = report.ran().contains(name);
      System.out.println(name + " | " + (ran ? report.reason(name) : "up to date"));
    }
  }

  Phase add(String name, Case code) {
    names.add(name);
    Pipe<String> out = Pipe.of(String.class).at("out/" + name + ".txt");
    tap.produces(out);
    MapFunction<String, String> mapper =
        (line, context) -> context.write(String.valueOf(code.apply(line)).replace('\n', ' '));
    return new Phase().named(name).reads(lines).map(mapper).writes(out);
  }
}

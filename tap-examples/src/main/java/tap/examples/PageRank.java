package tap.examples;

import static tap.relational.Aggregates.both;
import static tap.relational.Aggregates.count;
import static tap.relational.Aggregates.sumDouble;
import static tap.relational.Aggregates.sumLong;

import java.util.List;
import java.util.Objects;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tap.Pipe;
import tap.Tap;
import tap.TapApp;
import tap.TapException;
import tap.formats.TsvFormat;
import tap.relational.Relation;

/**
 * PageRank, by phases made in a loop. Ranks add up to 1, a repeated link counts once, and a page
 * with no links shares its rank with all. Asking for more rounds reuses those already run.
 */
@Command(name = "pagerank", description = "Ranks pages by the links between them.")
public final class PageRank extends TapApp {
  private static final double DAMPING = 0.85;

  record Link(String from, String to) {}

  /** A page's rank and number of links, or a part of both. */
  record Page(String name, double rank, long links) {}

  record Rank(String page, double rank) {}

  @Parameters(index = "0", paramLabel = "LINKS", description = "A table of from and to.")
  String linksPath = "";

  @Parameters(index = "1", paramLabel = "OUT", description = "Where to write page and rank.")
  String outputPath = "";

  @Option(names = "--rounds", description = "How often to pass ranks on. Default: 40.")
  int rounds = 40;

  @Override
  protected void define(Tap tap) {
    if (rounds < 1 || rounds > 1000) {
      throw TapException.declaration("--rounds is " + rounds + ". Give a number from 1 to 1000");
    }
    Relation<Link> links = Relation.of(Pipe.of(Link.class).at(linksPath)).distinct();
    Pipe<Rank> ranks = Pipe.of(Rank.class).at(outputPath).format(new TsvFormat());
    tap.named("pagerank").produces(ranks);

    Relation<Page> unranked = total(links.flatMap(Page.class, PageRank::ends)).named("pages");
    Relation<Page> pages =
        unranked
            .crossJoin(unranked.count(), Page.class, (p, n) -> new Page(p.name, 1.0 / n, p.links))
            .named("equal ranks");
    for (int round = 1; round <= rounds; round++) {
      pages = next(pages, links, round);
    }
    pages.map(Rank.class, p -> new Rank(p.name, p.rank)).sortBy("rank desc, page").writes(ranks);
  }

  /** A row with an empty {@code to} only says that a page exists. */
  private static List<Page> ends(Link link) {
    Objects.requireNonNull(link.from, "a link has no from");
    return link.to == null
        ? List.of(new Page(link.from, 0, 0))
        : List.of(new Page(link.from, 0, 1), new Page(link.to, 0, 0));
  }

  private static Relation<Page> next(Relation<Page> pages, Relation<Link> links, int round) {
    Relation<Double> base =
        pages
            .aggregate(both(count(), sumDouble((Page p) -> p.links == 0 ? p.rank : 0)))
            .named("dead ends " + round)
            .map(Double.class, all -> (1 - DAMPING + DAMPING * all.second()) / all.first())
            .named("base rank " + round);
    Relation<Page> jumps =
        pages
            .crossJoin(base, Page.class, (p, rank) -> new Page(p.name, rank, p.links))
            .named("jump " + round);
    Relation<Page> votes =
        links
            .filter(link -> link.to != null)
            .named("links " + round)
            .join(
                pages,
                Link::from,
                Page::name,
                Page.class,
                (link, p) -> new Page(link.to, DAMPING * p.rank / p.links, 0))
            .named("follow " + round);
    return total(jumps.unionAll(votes).named("shares " + round)).named("rank " + round);
  }

  private static Relation<Page> total(Relation<Page> parts) {
    return parts
        .groupBy(Page::name)
        .aggregate(
            both(sumDouble(Page::rank), sumLong(Page::links)),
            Page.class,
            (name, sums) -> new Page(name, sums.first(), sums.second()));
  }

  /** Runs the example. */
  public static void main(String[] args) {
    new PageRank().runAndExit(args);
  }
}

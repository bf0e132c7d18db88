package tap.examples.manual;

import static tap.relational.Aggregates.count;
import static tap.relational.Aggregates.sumLong;

import tap.Pipe;
import tap.Tap;
import tap.TapApp;
import tap.relational.On;
import tap.relational.Relation;

public class Revenue extends TapApp {
  record Order(String user, long cents) {}

  record User(String user, String country) {}

  record Sale(String country, long cents) {}

  record Total(String country, long orders, long cents) {}

  @Override
  protected void define(Tap tap) {
    Relation<Order> orders = Relation.of(Pipe.of(Order.class).at("orders/*.csv"));
    Relation<User> users = Relation.of(Pipe.of(User.class).at("users.csv"));
    Relation<Total> totals =
        orders
            .join(users, On.fields("user"), Sale.class)
            .groupBy(Sale::country)
            .aggregate(Total.class, count(), sumLong(Sale::cents));
    tap.write(totals, Pipe.of(Total.class).at("totals.csv"));
  }

  public static void main(String[] args) {
    new Revenue().runAndExit(args);
  }
}

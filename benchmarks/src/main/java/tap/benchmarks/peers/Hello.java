package tap.benchmarks.peers;

/** The least that a Java program can take. */
public final class Hello {
  private Hello() {}

  /** Prints a line. */
  public static void main(String[] args) {
    System.out.println("Hello, world");
  }
}

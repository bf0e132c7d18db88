package tap.examples.cluster;

import java.security.PrivilegedAction;
import java.util.stream.Stream;
import org.apache.hadoop.security.UserGroupInformation;
import tap.RunReport;

/** Runs {@link Doubling} as one user on the embedded engine, and as another on the cluster. */
public final class AsTwoUsers {
  private AsTwoUsers() {}

  /** Takes the folder that holds each user's own, and then the options of both runs. */
  public static void main(String[] args) {
    run("ann", "local", args);
    run("bob", "hadoop", args);
  }

  private static void run(String user, String engine, String[] args) {
    String[] own =
        Stream.concat(
                Stream.of(args[0] + "/" + user, "--engine=" + engine), Stream.of(args).skip(1))
            .toArray(String[]::new);
    PrivilegedAction<RunReport> run = () -> new Doubling().run(own);
    UserGroupInformation.createRemoteUser(user).doAs(run);
  }
}

package tap.cassandra;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;
import tap.format.Secret;

/** What an encrypted connection trusts and presents. Without a store, the JVM's default serves. */
record Tls(@Nullable Store trusted, @Nullable Store keys) implements Serializable {

  /** A key store. Its bytes go to tasks as a secret, so their machines need no copy of the file. */
  record Store(Secret bytes, Secret password) implements Serializable {
    static Store read(Path file, String password) {
      requireNonNull(password, "the password of " + file + " is null");
      String name = "store " + file.toAbsolutePath();
      try {
        String bytes = Base64.getEncoder().encodeToString(Files.readAllBytes(file));
        Store store = new Store(Secret.of(name, bytes), Secret.of("password of " + name, password));
        store.load();
        return store;
      } catch (IOException | GeneralSecurityException e) {
        throw new IllegalArgumentException(
            "cannot read " + file + " (" + e + "). Give a PKCS12 or JKS file and its password", e);
      }
    }

    KeyStore load() throws IOException, GeneralSecurityException {
      KeyStore store = KeyStore.getInstance("PKCS12");
      store.load(
          new ByteArrayInputStream(Base64.getDecoder().decode(bytes.reveal())),
          password.reveal().toCharArray());
      return store;
    }
  }

  SSLContext context() throws IOException {
    try {
      TrustManagerFactory trust =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(trusted == null ? null : trusted.load());
      KeyManager[] identity = null;
      if (keys != null) {
        KeyManagerFactory factory =
            KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        factory.init(keys.load(), keys.password().reveal().toCharArray());
        identity = factory.getKeyManagers();
      }
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(identity, trust.getTrustManagers(), null);
      return context;
    } catch (GeneralSecurityException e) {
      throw new IOException("cannot set up TLS: " + e.getMessage(), e);
    }
  }

  /** The values that tell this from another with the same file names. */
  List<String> contents() {
    return Stream.of(trusted, keys)
        .flatMap(
            store ->
                store == null
                    ? Stream.of("")
                    : Stream.of(store.bytes().reveal(), store.password().reveal()))
        .toList();
  }
}

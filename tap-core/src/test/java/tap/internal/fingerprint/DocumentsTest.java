package tap.internal.fingerprint;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tap.internal.fingerprint.Undeclared.Kind;

/** XML documents, which can have their parser open other files. */
class DocumentsTest extends WithLibraries {
  private static final String HELPERS =
      """
      static DocumentBuilder open() throws Exception {
        return DocumentBuilderFactory.newInstance().newDocumentBuilder();
      }
      static Object parse(InputStream in) throws Exception { return open().parse(in); }
      static InputStream bytes(String x) { return new ByteArrayInputStream(x.getBytes()); }
      static DocumentBuilderFactory with(DocumentBuilderFactory factory, boolean on) throws Exception {
        factory.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, on);
        return factory;
      }
      static DocumentBuilder secure(boolean on) throws Exception {
        return with(DocumentBuilderFactory.newInstance(), on).newDocumentBuilder();
      }
      static final XMLInputFactory STAX = XMLInputFactory.newDefaultFactory();
      static { STAX.setProperty(XMLInputFactory.SUPPORT_DTD, false); }
      """;

  private Path parsing(String expression) throws Exception {
    String located = expression.replace("FOLDER", folder.toString());
    return build(HELPERS + "static Fn root() { return x -> " + located + "; }");
  }

  @Test
  void theFilesThatADocumentNamesAreDependencies() throws Exception {
    Path document = Files.writeString(folder.resolve("rates.xml"), "<rates/>");
    Path entity = folder.resolve("eu.xml");
    Files.writeString(entity, "<xi:include parse='text'\n href='de.txt'/><a href='other.txt'/>");
    Path included = Files.writeString(folder.resolve("de.txt"), "19");
    Files.writeString(folder.resolve("other.txt"), "");
    Path classes =
        build(
            "static Fn root() { return x -> javax.xml.parsers.DocumentBuilderFactory.newInstance()"
                + ".newDocumentBuilder().parse(new File(\""
                + document
                + "\")); }");
    assertThat(of(classes).files()).containsOnlyKeys(document.toString());

    Files.writeString(document, "<!DOCTYPE r [<!ENTITY eu SYSTEM \"eu.xml\">]><r>&eu;</r>");
    assertThat(of(classes).files())
        .containsOnlyKeys(document.toString(), entity.toString(), included.toString());
  }

  @Test
  void anIncludeCountsLateInAFileInUtf16AndOnceItAppears() throws Exception {
    Path document = folder.resolve("a.xml");
    String text = "<r>" + " ".repeat(2 << 20) + "<xi:include href='b.xml'/></r>";
    Files.writeString(document, text, StandardCharsets.UTF_16);
    Path classes = parsing("parse(new BufferedInputStream(new FileInputStream(\"FOLDER/a.xml\")))");
    try (URLClassLoader loader = load(classes)) {
      Class<?> main = loader.loadClass("app.Main");
      assertThat(UserCode.of(main).files()).containsOnlyKeys(document.toString());

      Path included = Files.writeString(folder.resolve("b.xml"), "<b/>");
      assertThat(UserCode.of(main).files())
          .containsOnlyKeys(document.toString(), included.toString());
      assertThat(UserCode.of(main).undeclared()).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "parse(bytes(x))",
        "parse(Main.class.getResourceAsStream(\"a.xml\"))",
        "open().parse(new File(\"FOLDER/\" + x))",
        "open().parse(new File(\"FOLDER/remote.xml\"))",
        "parse(new java.util.zip.GZIPInputStream(new FileInputStream(\"FOLDER/a.xml.gz\")))",
        "secure(false).parse(bytes(x))",
        "List.of(secure(true), open()).get(1).parse(bytes(x))",
        "XMLInputFactory.newFactory().createXMLStreamReader(new StringReader(x))"
      })
  void aDocumentThatMayNameAnythingRerunsAlways(String expression) throws Exception {
    Files.writeString(
        folder.resolve("remote.xml"), "<!DOCTYPE r SYSTEM 'https://example.com/r.dtd'><r/>");

    assertThat(of(parsing(expression)).undeclared())
        .map(Undeclared::kind)
        .containsExactly(Kind.DOCUMENT);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "secure(true).parse(bytes(x))",
        "STAX.createXMLStreamReader(new StringReader(x))",
        "open().newDocument()",
        "javax.xml.xpath.XPathFactory.newInstance().newXPath().evaluate(x, secure(true).parse(bytes(x)))"
      })
  void aParserThatMayOpenNothingRerunsNothing(String expression) throws Exception {
    assertThat(of(parsing(expression)).undeclared()).isEmpty();
  }
}

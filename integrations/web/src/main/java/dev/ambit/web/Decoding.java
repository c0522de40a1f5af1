package dev.ambit.web;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Decodes without the container. It parses a query only together with the form, and only once, so
 * asking it would read the body and fix the charset before the application has chosen one.
 */
final class Decoding {
  private Decoding() {}

  /** Returns a query's parameters, or throws a {@link Refusal}. */
  static Map<String, List<String>> query(@Nullable String query) {
    return split(query, text -> asUtf8(unescape(text)));
  }

  /** Returns a query's parameters, with whatever is malformed left as it was sent. */
  static Map<String, List<String>> queryAsFarAsValid(@Nullable String query) {
    return split(
        query,
        text -> {
          try {
            return URLDecoder.decode(text, UTF_8);
          } catch (IllegalArgumentException malformed) {
            return text;
          }
        });
  }

  private static Map<String, List<String>> split(
      @Nullable String query, UnaryOperator<String> decoder) {
    if (query == null) {
      return Map.of();
    }
    Map<String, List<String>> parameters = new LinkedHashMap<>();
    for (String pair : query.split("&", -1)) {
      if (!pair.isEmpty()) {
        String[] halves = pair.split("=", 2);
        String value = halves.length == 1 ? "" : decoder.apply(halves[1]);
        Multimaps.add(parameters, decoder.apply(halves[0]), value);
      }
    }
    return Multimaps.freeze(parameters);
  }

  /** Returns the bytes that escaped text stands for, one in each character. */
  private static String unescape(String text) {
    try {
      return URLDecoder.decode(new String(text.getBytes(UTF_8), ISO_8859_1), ISO_8859_1);
    } catch (IllegalArgumentException malformed) {
      throw new Refusal("the query has a malformed percent escape", false, null);
    }
  }

  /** Reads as UTF-8 the bytes that were read as ISO-8859-1, which loses none. */
  static String asUtf8(String latin1) {
    return text(latin1.getBytes(ISO_8859_1), UTF_8);
  }

  static String text(byte[] bytes, Charset charset) {
    try {
      return charset.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException malformed) {
      throw new Refusal(
          "they are not valid "
              + charset
              + ". For a form in another charset, call setCharacterEncoding before it is read.",
          false,
          malformed);
    }
  }
}

package dev.ambit.web;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.SplittableRandom;

/** What the client sends in one trial of {@link DifferentialCases}, and how. */
final class RandomRequest {
  enum Body {
    NONE,
    JSON,
    FORM,
    LATIN_1_FORM,
    MALFORMED_FORM,
    OVERSIZED_FORM,
    PARTS,
    MALFORMED_PARTS,
    OVERSIZED_PARTS
  }

  enum Delivery {
    AT_ONCE,
    /** After a {@code 100 Continue}, if one comes. */
    EXPECT,
    /** Half at first, and the rest only when the application reads. */
    SLOW,
    /** Half, and the connection is reset when the application reads. */
    RESET_AT_READ,
    /** Half, and the client ends its side when the application reads. */
    CUT_SHORT,
    /** Half, and the connection is reset as soon as the application has the request. */
    RESET_AT_ONCE
  }

  final long seed;
  final Body body;
  final Delivery delivery;
  final String method;
  final String target;
  final String charset;
  final String extraHeader;
  final boolean chunked;

  RandomRequest(long seed) {
    this.seed = seed;
    SplittableRandom random = new SplittableRandom(seed);
    body =
        random.nextInt(3) == 0
            ? pick(random, Body.values())
            : pick(random, Body.NONE, Body.JSON, Body.FORM, Body.PARTS);
    if (body == Body.NONE) {
      delivery = random.nextInt(12) == 0 ? Delivery.RESET_AT_ONCE : Delivery.AT_ONCE;
      method = "GET";
    } else {
      delivery =
          random.nextBoolean()
              ? pick(random, Delivery.values())
              : pick(random, Delivery.AT_ONCE, Delivery.SLOW);
      method = random.nextInt(10) == 0 ? "PUT" : "POST";
    }
    String path =
        body == Body.NONE && random.nextInt(8) == 0
            ? pick(random, "/static/small.txt", "/static/large.txt", "/static/none.txt")
            : "/app";
    target =
        path + "?id=" + seed + pick(random, "", "", "", "&q=%C3%A9&bare", "&q=%E9", "&f=query");
    charset = pick(random, "", "", "", "UTF-8", "ISO-8859-1", "\"utf-8\"", "utf8mb4");
    extraHeader = pick(random, "X-None: 1", "Cookie: a=\"b; c\"=;=d", "Range: bytes=2-20");
    chunked = body != Body.NONE && random.nextInt(4) == 0;
  }

  @SafeVarargs
  static <T> T pick(SplittableRandom random, T... choices) {
    return choices[random.nextInt(choices.length)];
  }

  boolean isMultipart() {
    return body.name().endsWith("PARTS");
  }

  /** Whether any container that parses the form must find just what was sent. */
  boolean hasCleanForm() {
    return (body == Body.FORM || body == Body.PARTS)
        && method.equals("POST")
        && !charset.equals("utf8mb4")
        && !target.contains("%E9")
        && !isAborted();
  }

  boolean isAborted() {
    return delivery.compareTo(Delivery.SLOW) > 0;
  }

  String upload() {
    return ("upload " + seed + "\n").repeat(seed % 2 == 0 ? 1 : 50);
  }

  byte[] head(int trial) {
    StringBuilder head = new StringBuilder(method + " " + target + " HTTP/1.1\r\nHost: x\r\n");
    head.append("Trial: " + trial + "\r\nCookie: id=" + seed + "\r\n" + extraHeader + "\r\n");
    if (body != Body.NONE || !charset.isEmpty()) {
      head.append("Content-Type: " + mediaType());
      head.append(charset.isEmpty() ? "\r\n" : "; charset=" + charset + "\r\n");
    }
    if (body != Body.NONE) {
      head.append(chunked ? "Transfer-Encoding: chunked" : "Content-Length: " + content().length);
      head.append(delivery == Delivery.EXPECT ? "\r\nExpect: 100-continue\r\n" : "\r\n");
    }
    return head.append("\r\n").toString().getBytes(ISO_8859_1);
  }

  private String mediaType() {
    if (body == Body.NONE || body == Body.JSON) {
      return "application/json";
    }
    return isMultipart() ? "multipart/form-data; boundary=B" : "application/x-www-form-urlencoded";
  }

  /** Returns what follows the head. */
  byte[] content() {
    String text =
        switch (body) {
          case NONE -> "";
          case JSON -> "{\"name\": \"café\"}";
          case FORM -> "f=" + seed + "&name=caf%C3%A9";
          case LATIN_1_FORM -> "f=" + seed + "&name=caf%E9";
          case MALFORMED_FORM -> "f=%zz&name=%";
          case OVERSIZED_FORM -> "f=" + "x".repeat(TestServer.BODY_LIMIT);
          case PARTS -> parts(upload()) + "--B--\r\n";
          case MALFORMED_PARTS -> parts(upload()) + "--B\r\nContent-Dispo";
          case OVERSIZED_PARTS -> parts("x".repeat(TestServer.BODY_LIMIT + 1)) + "--B--\r\n";
        };
    if (chunked) {
      text = Integer.toHexString(text.getBytes(UTF_8).length) + "\r\n" + text + "\r\n0\r\n\r\n";
    }
    return text.getBytes(UTF_8);
  }

  private String parts(String upload) {
    return part("name=\"f\"", Long.toString(seed))
        + part("name=\"name\"", "café")
        + part("name=\"doc\"; filename=\"doc.txt\"", upload);
  }

  static String part(String disposition, String content) {
    return "--B\r\nContent-Disposition: form-data; " + disposition + "\r\n\r\n" + content + "\r\n";
  }

  @Override
  public String toString() {
    return "seed %d: %s %s, %s%s, %s, charset %s, %s"
        .formatted(
            seed, method, target, chunked ? "chunked " : "", body, delivery, charset, extraHeader);
  }
}

package dev.ambit.agent.audit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The audit's file. It may be a program's own rule file, or be shared by a build's forked JVMs, so
 * each write replaces only what this JVM wrote before, and adds nothing that the file has already.
 */
final class Report {
  private static final String HEADING =
      "# Written by Ambit's audit. Review each rule, then put it in META-INF/ambit.rules.\n";

  private final Path file;
  private @Nullable List<Finding> known;
  private String written = "";

  Report(Path file) {
    this.file = file;
  }

  void write(List<Finding> found) throws IOException {
    List<Finding> findings =
        found.stream()
            .sorted(Comparator.comparing(Finding::isNote).thenComparing(Finding::key))
            .toList();
    if (findings.equals(known)) {
      return;
    }
    try (FileChannel channel = FileChannel.open(file, CREATE, READ, WRITE);
        FileLock lock = channel.lock()) {
      String others =
          new String(Channels.newInputStream(channel).readAllBytes(), UTF_8).replace(written, "");
      String own = render(findings, others);
      String before = others.isEmpty() ? HEADING : others.endsWith("\n") ? others : others + "\n";
      ByteBuffer bytes = UTF_8.encode(before + own);
      for (channel.position(0); bytes.hasRemaining(); ) {
        channel.write(bytes);
      }
      channel.truncate(channel.position());
      written = own;
      known = findings;
    }
  }

  private static String render(List<Finding> findings, String others) {
    Set<String> present = new HashSet<>();
    others.lines().forEach(line -> present.add(line.strip().replaceAll("\\s+", " ")));
    StringBuilder text = new StringBuilder();
    for (Finding finding : findings) {
      if (!present.contains(finding.key())) {
        text.append('\n').append(String.join("\n", finding.lines())).append('\n');
      }
    }
    return text.toString();
  }
}

package dev.ambit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ambit.engine.support.Log;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedMethod;
import jdk.jfr.consumer.RecordedStackTrace;
import jdk.jfr.consumer.RecordedThread;
import jdk.jfr.consumer.RecordingFile;
import org.jspecify.annotations.Nullable;

/**
 * The command that groups a flight recording's execution samples by operation or by tag. A sample
 * belongs to the operation in which its thread was staying at that time. Events are in no order, so
 * the file is read twice.
 */
final class Profile {
  private static final String OUTSIDE = "(no operation)";
  private static final String UNTAGGED = "(no such tag)";

  private record Stay(Instant end, long operation) {}

  /** What an operation is grouped under, as of its latest event. */
  private record Label(Instant asOf, String text) {}

  private static final class Group {
    final Map<String, Integer> byMethod = new TreeMap<>();
    int samples;
  }

  private final @Nullable String tag;
  private final Map<Long, NavigableMap<Instant, Stay>> staysByThread = new HashMap<>();
  private final Map<Long, Label> labels = new HashMap<>();
  private final Map<String, Group> groups = new TreeMap<>();

  private Profile(@Nullable String tag) {
    this.tag = tag;
  }

  /** Takes a recording's file and, to group by a tag and not by name, the tag's key. */
  public static void main(String[] arguments) {
    if (arguments.length < 1 || arguments.length > 2) {
      fail("Usage: java -cp ambit-core.jar dev.ambit.Profile RECORDING.jfr [TAG]");
    }
    try {
      System.out.print(report(Path.of(arguments[0]), arguments.length == 2 ? arguments[1] : null));
    } catch (IOException unusable) {
      fail("Cannot use " + arguments[0] + ": " + unusable.getMessage());
    }
  }

  private static void fail(String message) {
    System.err.println(message);
    System.exit(2);
  }

  static String report(Path recording, @Nullable String tag) throws IOException {
    Profile profile = new Profile(tag);
    read(recording, profile::noteOperation);
    if (profile.staysByThread.isEmpty()) {
      throw new IOException(
          "it has no stays. Record with the setting +" + FlightRecording.STAY + "#enabled=true");
    }
    read(recording, profile::noteSample);
    return profile.table();
  }

  private static void read(Path recording, Consumer<RecordedEvent> reader) throws IOException {
    try (RecordingFile file = new RecordingFile(recording)) {
      while (file.hasMoreEvents()) {
        reader.accept(file.readEvent());
      }
    }
  }

  private void noteOperation(RecordedEvent event) {
    String type = event.getEventType().getName();
    if (!type.equals(FlightRecording.STAY) && !type.equals(FlightRecording.OPERATION)) {
      return;
    }
    long operation = event.getLong("operationId");
    labels.merge(
        operation,
        new Label(event.getEndTime(), labelOf(event)),
        (one, other) -> one.asOf.isAfter(other.asOf) ? one : other);
    if (type.equals(FlightRecording.STAY) && event.getThread() != null) {
      staysByThread
          .computeIfAbsent(event.getThread().getJavaThreadId(), thread -> new TreeMap<>())
          .put(event.getStartTime(), new Stay(event.getEndTime(), operation));
    }
  }

  private String labelOf(RecordedEvent event) {
    if (tag == null) {
      return Log.quote(event.getString("name"));
    }
    String prefix = FlightRecording.encode(tag) + "=";
    for (String pair : event.getString("tags").split("&", -1)) {
      if (pair.startsWith(prefix)) {
        return Log.quote(URLDecoder.decode(pair.substring(prefix.length()), UTF_8));
      }
    }
    return UNTAGGED;
  }

  private void noteSample(RecordedEvent event) {
    if (event.getEventType().getName().equals("jdk.ExecutionSample")) {
      String label = labelAt(event.getThread("sampledThread"), event.getStartTime());
      Group group = groups.computeIfAbsent(label, first -> new Group());
      group.samples++;
      group.byMethod.merge(topMethod(event.getStackTrace()), 1, Integer::sum);
    }
  }

  private String labelAt(@Nullable RecordedThread thread, Instant time) {
    NavigableMap<Instant, Stay> stays =
        thread == null ? null : staysByThread.get(thread.getJavaThreadId());
    Map.Entry<Instant, Stay> last = stays == null ? null : stays.floorEntry(time);
    Label label =
        last == null || last.getValue().end.isBefore(time)
            ? null
            : labels.get(last.getValue().operation);
    return label == null ? OUTSIDE : label.text;
  }

  private static String topMethod(@Nullable RecordedStackTrace stack) {
    if (stack == null || stack.getFrames().isEmpty()) {
      return "?";
    }
    RecordedMethod method = stack.getFrames().get(0).getMethod();
    return method.getType().getName() + "." + method.getName();
  }

  private String table() {
    int total = groups.values().stream().mapToInt(group -> group.samples).sum();
    String heading = tag == null ? "operation" : tag;
    StringBuilder table = new StringBuilder();
    table.append(String.format("samples   share  %-32s  most sampled method%n", heading));
    groups.entrySet().stream()
        .sorted(Comparator.comparingInt(row -> -row.getValue().samples))
        .forEach(row -> table.append(row(row.getKey(), row.getValue(), total)));
    return table.toString();
  }

  private static String row(String label, Group group, int total) {
    String method =
        Collections.max(group.byMethod.entrySet(), Map.Entry.comparingByValue()).getKey();
    double share = 100.0 * group.samples / total;
    return String.format(
        Locale.ROOT, "%7d  %5.1f%%  %-32s  %s%n", group.samples, share, label, method);
  }
}

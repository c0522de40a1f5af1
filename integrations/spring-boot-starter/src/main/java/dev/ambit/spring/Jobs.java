package dev.ambit.spring;

import dev.ambit.Operation;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.jspecify.annotations.Nullable;

/**
 * Starts and enters an operation for a scheduled run, a Kafka record or a batch of records, and
 * returns what to run when the job returns. The agent calls this in the root, and restores the
 * thread afterwards.
 *
 * <p>Spring's task decorators and record interceptors cannot do this: an application has room for
 * one of each, and they do not reliably enclose the error handler, whose log line matters most.
 */
final class Jobs implements Function<Object, @Nullable Runnable> {
  private static volatile boolean enabled;

  static void enable() {
    enabled = true;
  }

  @Override
  @SuppressWarnings("resource") // The agent leaves the scope, even if the job left entries open.
  public @Nullable Runnable apply(Object job) {
    if (!enabled) {
      return null;
    }
    Operation operation =
        Operation.start(job instanceof Runnable ? "scheduled " + job : Kafka.nameOf(job));
    operation.scope().enter();
    OperationBeans.shareWithNestedOperations();
    return JobResults.begin(operation);
  }

  /** Loaded only by applications that have Kafka. Names leave out keys and values. */
  private static final class Kafka {
    private Kafka() {}

    static String nameOf(Object job) {
      return job instanceof ConsumerRecord<?, ?> record
          ? "kafka " + record.topic() + "-" + record.partition() + "@" + record.offset()
          : "kafka batch of " + ((ConsumerRecords<?, ?>) job).count();
    }
  }
}

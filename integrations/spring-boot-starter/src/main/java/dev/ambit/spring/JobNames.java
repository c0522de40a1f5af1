package dev.ambit.spring;

import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Queue;
import jakarta.jms.Topic;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.jspecify.annotations.Nullable;
import org.springframework.amqp.core.Address;
import org.springframework.util.ClassUtils;

/**
 * Names jobs' operations. Names leave out keys, headers and bodies. Each nested class is loaded
 * only by applications that have its library.
 */
final class JobNames {
  private static final boolean HAS_JMS = has("jakarta.jms.Message");
  private static final boolean HAS_AMQP = has("org.springframework.amqp.core.Message");

  private JobNames() {}

  private static boolean has(String className) {
    return ClassUtils.isPresent(className, JobNames.class.getClassLoader());
  }

  /** Returns null for a delivery that is no job. */
  static @Nullable String of(Object job) {
    if (HAS_AMQP && Rabbit.delivers(job)) {
      return Rabbit.nameOf(job);
    }
    if (HAS_JMS && Jms.delivers(job)) {
      return Jms.nameOf(job);
    }
    return job instanceof Runnable ? "scheduled " + job : Kafka.nameOf(job);
  }

  private static final class Kafka {
    private Kafka() {}

    static String nameOf(Object job) {
      return job instanceof ConsumerRecord<?, ?> record
          ? "kafka " + record.topic() + "-" + record.partition() + "@" + record.offset()
          : "kafka batch of " + ((ConsumerRecords<?, ?>) job).count();
    }
  }

  private static final class Rabbit {
    private Rabbit() {}

    static boolean delivers(Object job) {
      return job instanceof org.springframework.amqp.core.Message || job instanceof List;
    }

    static @Nullable String nameOf(Object job) {
      if (job instanceof List<?> batch) {
        return "rabbitmq batch of " + batch.size();
      }
      String queue =
          ((org.springframework.amqp.core.Message) job).getMessageProperties().getConsumerQueue();
      // A template gets its replies through a container, and only hands them to their callers.
      return Address.AMQ_RABBITMQ_REPLY_TO.equals(queue) ? null : "rabbitmq " + queue;
    }
  }

  private static final class Jms {
    private Jms() {}

    static boolean delivers(Object job) {
      return job instanceof Message;
    }

    static String nameOf(Object job) {
      try {
        Destination source = ((Message) job).getJMSDestination();
        if (source instanceof Queue queue) {
          return "jms " + queue.getQueueName();
        }
        return source instanceof Topic topic ? "jms " + topic.getTopicName() : "jms";
      } catch (JMSException | RuntimeException unreadable) {
        // The listener must get the message all the same.
        return "jms";
      }
    }
  }
}

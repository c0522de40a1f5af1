package dev.ambit.libraries.trial.fifth;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.impl.AMQImpl;
import com.rabbitmq.client.impl.Frame;
import com.rabbitmq.client.impl.LongStringHelper;
import com.rabbitmq.client.impl.Method;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.libraries.trial.Servers;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.util.List;
import java.util.Map;

/** Just enough of an AMQP 0-9-1 broker to give a channel what it publishes. */
final class Amqp {
  private static final int FRAME_MAX = 4096;

  private Amqp() {}

  /** Returns the port. */
  static int broker(Stage stage) throws IOException {
    return Servers.start(stage, Amqp::serve);
  }

  private static void serve(Socket client) throws IOException {
    DataInputStream in = new DataInputStream(client.getInputStream());
    DataOutputStream out = new DataOutputStream(client.getOutputStream());
    in.skipNBytes(8); // The protocol's name and version.
    new AMQImpl.Connection.Start(
            0,
            9,
            Map.of(),
            LongStringHelper.asLongString("PLAIN"),
            LongStringHelper.asLongString("en_US"))
        .toFrame(0)
        .writeTo(out);
    while (!client.isClosed()) {
      Frame frame = Frame.readFrom(in, () -> FRAME_MAX);
      if (frame.getType() == AMQP.FRAME_METHOD) {
        for (Method answer : answers(AMQImpl.readMethodFrom(frame.getInputStream()))) {
          answer.toFrame(frame.getChannel()).writeTo(out);
        }
      } else {
        // A message's header or body follows its delivery.
        Frame echo = new Frame(frame.getType(), frame.getChannel());
        echo.getOutputStream().write(frame.getPayload());
        echo.writeTo(out);
      }
    }
  }

  private static List<Method> answers(Method request) {
    return switch (request.protocolMethodName()) {
      case "connection.start-ok" -> List.of(new AMQImpl.Connection.Tune(0, FRAME_MAX, 0));
      case "connection.open" -> List.of(new AMQImpl.Connection.OpenOk(""));
      case "connection.close" -> List.of(new AMQImpl.Connection.CloseOk());
      case "channel.open" -> List.of(new AMQImpl.Channel.OpenOk(LongStringHelper.asLongString("")));
      case "basic.consume" -> List.of(new AMQImpl.Basic.ConsumeOk("trial"));
      case "basic.publish" -> List.of(new AMQImpl.Basic.Deliver("trial", 1, false, "", "trial"));
      default -> List.of();
    };
  }
}

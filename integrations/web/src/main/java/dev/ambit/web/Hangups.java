package dev.ambit.web;

import java.io.IOException;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.Channel;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Finds the sockets whose clients have hung up, without taking a byte from any: such a socket is
 * ready to be read, and has nothing to read. Only the {@link Watchdog}'s thread uses this class.
 */
final class Hangups {
  /**
   * A socket also looks like that for an instant when the container reads between the two
   * questions. A hang-up lasts, so it must be seen this many times in a row.
   */
  private static final int SIGHTINGS = 64;

  private final List<Question> asked = new ArrayList<>();

  private record Question(SocketChannel socket, Runnable ifHungUp) {}

  /** Has the next {@link #answerAll} run an action, if the socket's client has hung up. */
  void ask(SocketChannel socket, Runnable ifHungUp) {
    if (!socket.isBlocking()) {
      asked.add(new Question(socket, ifHungUp));
    }
  }

  void answerAll() {
    if (asked.isEmpty()) {
      return;
    }
    List<Question> questions = List.copyOf(asked);
    asked.clear();
    try {
      for (Question question : readyAmong(questions)) {
        if (hasHungUp(question.socket)) {
          question.ifHungUp.run();
        }
      }
    } catch (IOException noSelector) {
      // The process is out of file descriptors. The next round asks again.
    }
  }

  /**
   * One call of the system's looks at a limited number of sockets, so each that is ready leaves.
   */
  private static List<Question> readyAmong(List<Question> questions) throws IOException {
    Set<Channel> ready = new HashSet<>();
    try (Selector selector = Selector.open()) {
      for (Question question : questions) {
        try {
          question.socket.register(selector, SelectionKey.OP_READ);
        } catch (ClosedChannelException | CancelledKeyException closed) {
          ready.add(question.socket);
        }
      }
      while (selector.selectNow() > 0) {
        for (SelectionKey key : selector.selectedKeys()) {
          ready.add(key.channel());
          key.cancel();
        }
      }
    }
    return questions.stream().filter(question -> ready.contains(question.socket)).toList();
  }

  private static boolean hasHungUp(SocketChannel socket) throws IOException {
    try (Selector selector = Selector.open()) {
      try {
        socket.register(selector, SelectionKey.OP_READ);
        for (int seen = 0; seen < SIGHTINGS; seen++) {
          if (selector.selectNow(key -> {}) == 0
              || socket.socket().getInputStream().available() > 0) {
            return !socket.isOpen();
          }
        }
        return true;
      } catch (IOException broken) {
        return true;
      }
    }
  }
}

package dev.ambit.spring;

import static org.springframework.web.context.request.RequestAttributes.SCOPE_SESSION;

import dev.ambit.TaskLocal;
import jakarta.servlet.http.HttpSession;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.springframework.session.Session;
import org.springframework.session.SessionRepository;
import org.springframework.util.SerializationUtils;
import org.springframework.web.context.request.RequestAttributes;

/**
 * Gets what a request's tasks do to its session into the session's store.
 *
 * <p>A store saves only the attributes that were set, so Spring sets each session bean again when
 * the request's own thread is done with it. This does the same, at the same moment, for the beans
 * that tasks used. Spring Session saves for the last time as the dispatch returns, so what tasks
 * change after that is saved here, at the operation's end. A bean that was only read must not be
 * saved then, as it would undo the session's later requests; its serialised form tells.
 */
final class SessionChanges {
  /** Set for code that runs at the operation's end, and is followed by a save. */
  private static final TaskLocal<SessionChanges> SAVED_AFTERWARDS = new TaskLocal<>();

  private final RequestLease lease;
  private final Lock lock = new ReentrantLock();

  /** Spares a request whose tasks leave the session alone the lock. */
  private volatile boolean used;

  // Guarded by the lock.
  private final Map<String, Attribute> attributes = new HashMap<>();
  private @Nullable Store store;
  private boolean ended;

  private final class Attribute {
    /** Null if it was removed. */
    final @Nullable Object value;

    /** Whether a task has had it since it was last saved. */
    boolean touched = true;

    /** What the store has, where that is known. */
    byte @Nullable [] saved;

    Attribute(@Nullable Object value, boolean inStore) {
      this.value = value;
      saved = inStore ? serialised() : null;
    }

    /** Returns whether it needs saving, which the caller then does. */
    boolean takeChange() {
      byte[] now = serialised();
      boolean changed = saved == null ? touched : !Arrays.equals(saved, now);
      saved = now;
      touched = false;
      return changed;
    }

    private byte @Nullable [] serialised() {
      try {
        return store == null ? null : SerializationUtils.serialize(value);
      } catch (RuntimeException notSerializableOrBeingChanged) {
        return null;
      }
    }
  }

  SessionChanges(RequestLease lease) {
    this.lease = lease;
  }

  /** Returns the session to give to a task. The repository is Spring Session's, if that has it. */
  HttpSession watch(HttpSession session, @Nullable Object repository) {
    if (repository == null) {
      return session;
    }
    locked(
        () -> {
          boolean first = store == null;
          store = new Store(repository, session);
          if (first) {
            saveAtEnd();
          }
        });
    return Proxies.of(
        HttpSession.class,
        (proxy, method, arguments) -> {
          // Invalidating such a session writes to the request.
          Object result =
              lease.<@Nullable Object, Throwable>read(
                  () -> Proxies.forward(session, method, arguments));
          switch (method.getName()) {
            case "setAttribute" -> written((String) arguments[0], arguments[1]);
            case "removeAttribute" -> written((String) arguments[0], null);
            default -> {}
          }
          return result;
        });
  }

  private void saveAtEnd() {
    try {
      lease.operation.closeAtEnd(this::end);
    } catch (IllegalStateException alreadyEnded) {
      ended = true;
    }
  }

  private void written(String name, @Nullable Object value) {
    locked(
        () -> {
          attributes.put(name, new Attribute(value, /* inStore= */ false));
          if (ended) {
            save();
          }
        });
  }

  /** Notes that a task has an attribute that it may change in place. */
  void lent(String name, Object value) {
    locked(
        () -> {
          if (ended && SAVED_AFTERWARDS.get() != this) {
            throw new IllegalStateException(
                "The session bean '%s' was used after the end of %s, when a change to it could not"
                        .formatted(name, lease.operation)
                    + " be saved. Keep that open by calling Operation.holdUntil(stage) before the"
                    + " end.");
          }
          Attribute known = attributes.get(name);
          if (known != null && known.value == value) {
            known.touched = true;
          } else {
            attributes.put(name, new Attribute(value, /* inStore= */ true));
          }
        });
  }

  /** Sets again what tasks have used. The request's own thread calls this. */
  void setAgain(RequestAttributes request) {
    if (!used) {
      return;
    }
    // Outside the lock, as setting calls the application's listeners.
    Map<String, Object> due = new HashMap<>();
    locked(
        () ->
            attributes.forEach(
                (name, attribute) -> {
                  if (attribute.takeChange() && attribute.value != null) {
                    due.put(name, attribute.value);
                  }
                }));
    due.forEach(
        (name, value) -> {
          if (request.getAttribute(name, SCOPE_SESSION) == value) {
            request.setAttribute(name, value, SCOPE_SESSION);
          }
        });
  }

  /** Runs code at the operation's end, where it may still change the session. */
  void saveAfter(Runnable body) {
    SAVED_AFTERWARDS.set(this);
    try {
      body.run();
    } finally {
      SAVED_AFTERWARDS.remove();
      if (used) {
        locked(
            () -> {
              if (ended) {
                save();
              }
            });
      }
    }
  }

  private void end() {
    locked(
        () -> {
          ended = true;
          save();
        });
  }

  private void save() {
    if (store != null) {
      store.save(
          attributes.entrySet().stream().filter(entry -> entry.getValue().takeChange()).toList());
    }
  }

  private void locked(Runnable body) {
    used = true;
    lock.lock();
    try {
      body.run();
    } finally {
      lock.unlock();
    }
  }

  /** Loaded only by applications that have Spring Session. */
  private record Store(Object repository, HttpSession session) {
    @SuppressWarnings("unchecked") // It saves only a session that it returned.
    void save(List<Map.Entry<String, Attribute>> changes) {
      SessionRepository<Session> sessions = (SessionRepository<Session>) repository;
      // Afresh, so that the session's later requests keep their other attributes, and a logout
      // holds.
      Session stored = changes.isEmpty() ? null : sessions.findById(session.getId());
      if (stored == null) {
        return;
      }
      for (Map.Entry<String, Attribute> change : changes) {
        Object value = change.getValue().value;
        if (value == null) {
          stored.removeAttribute(change.getKey());
        } else {
          stored.setAttribute(change.getKey(), value);
        }
      }
      sessions.save(stored);
    }
  }
}

package dev.ambit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class OnChangeTest extends CoreFixture {
  private final List<Registration> registrations = new ArrayList<>();

  @AfterEach
  void stopListening() {
    registrations.forEach(Registration::close);
  }

  private Registration listenOnThisThread(Scope.Listener listener) {
    Thread thread = Thread.currentThread();
    Registration registration =
        Scope.onChange(
            (entered, left) -> {
              if (Thread.currentThread() == thread) {
                listener.changed(entered, left);
              }
            });
    registrations.add(registration);
    return registration;
  }

  @Test
  void aListenerRunsAfterEachSwitchUntilItIsRemoved() {
    Registration registration =
        listenOnThisThread(
            (entered, left) -> events.add(List.of(left, entered, Scope.getCurrent())));

    a.run(() -> b.enter().close());
    registration.close();
    a.run(() -> {});

    assertThat(events)
        .containsExactly(
            List.of(ROOT, a, a), List.of(a, b, b), List.of(b, a, a), List.of(a, ROOT, ROOT));
  }

  @Test
  void stayingInOneScopeIsNoChange() {
    a.run(
        () -> {
          Registration registration = listenOnThisThread((entered, left) -> events.add(entered));
          new TaskLocal<String>().set("another frame");
          a.run(a.bind(() -> a.enter().close()));
          registration.close();
        });

    assertThat(events).isEmpty();
  }

  @Test
  void aListenerIsNotReentered() {
    listenOnThisThread((entered, left) -> b.run(() -> events.add(entered)));

    a.run(this::noteScope);

    assertThat(events).containsExactly(a, a, ROOT);
  }

  @Test
  void aListenerThatThrowsIsLoggedAndStrandsNothing() throws InterruptedException {
    Error failure = new AssertionError();
    listenOnThisThread(
        (entered, left) -> {
          throw failure;
        });
    listenOnThisThread((entered, left) -> events.add(entered));

    a.run(this::noteScope);

    assertThat(events).containsExactly(a, a, ROOT);
    assertThat(List.of(nextWarning(), nextWarning())).allMatch(it -> it.getThrown() == failure);
  }

  @Test
  void aListenerCanSwapStateThatALibraryKeepsPerThread() {
    AtomicReference<String> library = new AtomicReference<>("UTC");
    ScopeLocal<String> saved = ScopeLocal.withInitial(() -> "UTC");
    listenOnThisThread(
        (entered, left) -> {
          left.run(() -> saved.set(library.get()));
          library.set(saved.get());
        });

    a.run(() -> library.set("Oslo"));
    b.run(() -> events.add(library.getAndSet("Tokyo")));
    a.run(() -> events.add(library.get()));
    events.add(library.get());

    assertThat(events).containsExactly("UTC", "Oslo", "UTC");
  }
}

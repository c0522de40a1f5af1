package dev.ambit.web;

import dev.ambit.Scope;
import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Calls a listener in a scope, with the task values that it was registered with. */
final class Callbacks {
  private final Consumer<Call> inScope;

  interface Callback {
    void run() throws IOException;
  }

  /** Carries a checked exception out of a consumer. */
  private static final class Call {
    final Callback callback;
    @Nullable IOException failure;

    Call(Callback callback) {
      this.callback = callback;
    }

    void run() {
      try {
        callback.run();
      } catch (IOException e) {
        failure = e;
      }
    }
  }

  Callbacks(Scope scope) {
    inScope = scope.bindConsumer(Call::run);
  }

  void call(Callback callback) throws IOException {
    Call call = new Call(callback);
    inScope.accept(call);
    if (call.failure != null) {
      throw call.failure;
    }
  }

  void run(Runnable callback) {
    inScope.accept(new Call(callback::run));
  }
}

package example.flights;

import dev.ambit.Scope;
import dev.ambit.ScopeLocal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** Uses {@link Flights} from several scopes, and prints where each callback ran. */
public final class Passengers implements Callable<String> {
  private static final ScopeLocal<String> USER = new ScopeLocal<>();

  public Passengers() {}

  public static void main(String[] arguments) throws IOException {
    System.out.println(new Passengers().call());
  }

  @Override
  public String call() throws IOException {
    Flights flights = new Flights();
    List<String> seen = new ArrayList<>();
    Flights.Listener regretted = (flight, gate) -> seen.add("forgotten");
    as("ann").run(() -> flights.await("LH1", (flight, gate) -> seen.add("ann's=" + USER.get())));
    as("ann").run(() -> flights.await("LH1", regretted));
    flights.await("LH1", (flight, gate) -> seen.add("root's=" + USER.get()));
    flights.await("LH1", "a note");
    flights.forget(regretted);
    as("bob")
        .call(
            () -> {
              flights.land("LH1");
              flights.sweep(() -> seen.add("sweep=" + USER.get()));
              return seen.add("bob's=" + USER.get());
            });
    return String.join(" ", seen);
  }

  private static Scope as(String user) {
    Scope scope = new Scope();
    scope.run(() -> USER.set(user));
    return scope;
  }
}

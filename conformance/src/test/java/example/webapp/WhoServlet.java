package example.webapp;

import dev.ambit.Operation;
import dev.ambit.Scope;
import dev.ambit.ScopeLocal;
import dev.ambit.TaskLocal;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/** Uses each kind of state in the container's operation, and answers with what it saw. */
@SuppressWarnings("serial")
public final class WhoServlet extends HttpServlet {
  private static final ScopeLocal<Object> SERVICE = ScopeLocal.withInitial(WhoServlet::new);
  private static final ScopeLocal<Object> INHERITED = ScopeLocal.inheritable();
  private static final ScopeLocal<AutoCloseable> CONNECTION = ScopeLocal.closing(() -> () -> {});
  private static final TaskLocal<Object> TAG = new TaskLocal<>();

  @Override
  public void init() {
    // The root lives for ever, and must not keep these, or it keeps this application's loader.
    INHERITED.set(this);
    SERVICE.set(this);
  }

  @Override
  protected void doGet(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    TAG.set(this);
    Supplier<List<Object>> state =
        () ->
            List.of(
                Scope.getCurrent(), SERVICE.get(), INHERITED.get(), CONNECTION.get(), TAG.get());
    Executor containersPool = (Executor) request.getAttribute("pool");
    boolean followed =
        CompletableFuture.supplyAsync(state, containersPool).join().equals(state.get());
    boolean ownCore = Scope.class.getClassLoader() == getClass().getClassLoader();
    response
        .getWriter()
        .print(
            Operation.getCurrent().orElseThrow().name()
                + " followed="
                + followed
                + " ownCore="
                + ownCore);
  }
}

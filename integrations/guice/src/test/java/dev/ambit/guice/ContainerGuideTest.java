package dev.ambit.guice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.inject.AbstractModule;
import com.google.inject.Guice;
import com.google.inject.Injector;
import com.google.inject.Provides;
import dev.ambit.Operation;
import dev.ambit.ScopeLocal;
import java.io.Reader;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;

/** The docs' two containers: one written by hand, and Guice. */
@SuppressWarnings("CloseableProvides") // The scope closes it.
class ContainerGuideTest {
  static final class RequestServices {
    private final Map<String, ScopeLocal<AutoCloseable>> services = new ConcurrentHashMap<>();

    void define(String id, Callable<AutoCloseable> factory) {
      services.put(id, ScopeLocal.closing(factory));
    }

    AutoCloseable get(String id) {
      ScopeLocal<AutoCloseable> service = services.get(id);
      if (service == null) {
        throw new IllegalArgumentException("No service is defined as " + id);
      }
      return service.get();
    }
  }

  static final class ImportModule extends AbstractModule {
    @Override
    protected void configure() {
      install(new OperationScopeModule());
    }

    @Provides
    @OperationScoped
    Reader source() {
      return new StringReader("rows");
    }
  }

  @Test
  void guiceClosesWhatItProvided() throws Exception {
    Injector injector = Guice.createInjector(new ImportModule());
    Reader source;
    try (Operation operation = Operation.start("import")) {
      source = operation.scope().call(() -> injector.getInstance(Reader.class));
      assertThat(source.read()).isEqualTo('r');
    }

    assertThatThrownBy(source::read).hasMessageContaining("closed");
  }

  @Test
  void givesEachRequestItsOwnServiceAndRefusesInTheRoot() {
    RequestServices services = new RequestServices();
    services.define("db", () -> new StringReader("rows"));
    List<AutoCloseable> seen = new ArrayList<>();
    Runnable ask = () -> seen.add(services.get("db"));

    try (Operation a = Operation.start("a");
        Operation b = Operation.start("b")) {
      List.of(a.scope().bind(ask), b.scope().bind(ask), a.scope().bind(ask)).forEach(Runnable::run);
    }

    assertThat(seen.get(0)).isSameAs(seen.get(2)).isNotSameAs(seen.get(1));
    assertThatThrownBy(((StringReader) seen.get(0))::read).hasMessageContaining("closed");
    assertThatThrownBy(ask::run).hasMessageContaining("outside any operation");
  }
}

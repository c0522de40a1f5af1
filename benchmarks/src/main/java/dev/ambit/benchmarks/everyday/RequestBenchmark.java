package dev.ambit.benchmarks.everyday;

import dev.ambit.web.RequestInput;
import java.util.Optional;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.slf4j.MDC;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.web.context.annotation.RequestScope;

/** What a request's code calls through the integrations. */
@State(org.openjdk.jmh.annotations.Scope.Thread)
public class RequestBenchmark {
  private int turn;

  /** A request bean. */
  public static class Basket {
    public int size() {
      return 1;
    }
  }

  /** A Spring Boot application with that bean. */
  @EnableAutoConfiguration
  public static class Application {
    @Bean
    @RequestScope
    public Basket basket() {
      return new Basket();
    }
  }

  /** The running application, and the bean's proxy. */
  @State(org.openjdk.jmh.annotations.Scope.Benchmark)
  public static class Spring {
    private final ConfigurableApplicationContext context =
        new SpringApplicationBuilder(Application.class)
            .web(WebApplicationType.NONE)
            .bannerMode(Banner.Mode.OFF)
            .run();
    private final Basket basket = context.getBean("basket", Basket.class);

    @TearDown
    public void stop() {
      context.close();
    }
  }

  private String changingValue() {
    return (turn++ & 1) == 0 ? "even" : "odd";
  }

  @Benchmark
  public void mdcPut(InRequest request) {
    MDC.put("span", changingValue());
  }

  @Benchmark
  public void mdcPutWithoutAmbit(InRequest request) {
    request.logbacksOwn.put("span", changingValue());
  }

  @Benchmark
  public Optional<String> queryParameter(InRequest request) {
    return RequestInput.getCurrent().query("page");
  }

  @Benchmark
  public int beanThroughProxy(Spring spring, InRequest request) {
    return spring.basket.size();
  }
}

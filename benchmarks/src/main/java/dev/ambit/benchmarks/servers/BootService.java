package dev.ambit.benchmarks.servers;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.util.ClassUtils;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** A Spring Boot service. Its class path decides on MVC or WebFlux, Security and the starter. */
@Configuration(proxyBeanMethods = false)
@EnableAutoConfiguration
public class BootService {
  public static void main(String[] arguments) throws Exception {
    SpringApplication application = new SpringApplication(BootService.class);
    if (ClassUtils.isPresent("org.springframework.security.web.SecurityFilterChain", null)) {
      application.addPrimarySources(List.of(BootSecurity.class));
    }
    ApplicationContext context =
        application.run(
            "--server.address=" + Service.HOST,
            "--server.port=0",
            "--server.tomcat.max-keep-alive-requests=-1",
            "--server.shutdown=immediate",
            "--spring.main.banner-mode=off",
            "--spring.main.register-shutdown-hook=false",
            "--spring.security.user.password=secret",
            "--logging.level.root=warn");
    Service.serve(context.getEnvironment().getRequiredProperty("local.server.port", Integer.class));
  }

  @RestController
  @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
  static class Blocking {
    @GetMapping("/hello")
    String hello() throws InterruptedException, ExecutionException {
      return Service.answer();
    }
  }

  @RestController
  @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
  static class Reactive {
    @GetMapping("/hello")
    CompletableFuture<String> hello() {
      return Service.answerLater();
    }
  }
}

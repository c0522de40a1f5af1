package com.example.shop;

import static java.util.concurrent.TimeUnit.SECONDS;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.slf4j.MDC;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.ServletRequestAttributes;

/** Takes a request's steps, in each way that Spring MVC has of answering. */
@RestController
class Pages {
  private final Steps steps;
  private volatile CompletableFuture<Boolean> dispatchReturned = new CompletableFuture<>();

  Pages(Steps steps) {
    this.steps = steps;
  }

  /** Returns what to run when the dispatch returns. Asynchronous work waits for that. */
  Runnable dispatching() {
    CompletableFuture<Boolean> returned = new CompletableFuture<>();
    dispatchReturned = returned;
    return () -> returned.complete(true);
  }

  /** Waits for the latest dispatch, which saves the session after the client has its response. */
  void awaitDispatch() throws Exception {
    dispatchReturned.get(60, SECONDS);
  }

  @RequestMapping({"/plain", "/admin"})
  String plain(@RequestParam("do") List<String> todo) {
    return todo.stream().map(steps::run).toList().toString();
  }

  @RequestMapping("/forward")
  void forward(HttpServletRequest request, HttpServletResponse response) throws Exception {
    request.getRequestDispatcher("/plain").forward(request, response);
  }

  @RequestMapping("/fail")
  String fail(@RequestParam("do") List<String> todo) {
    System.out.println(plain(todo));
    throw new IllegalStateException("on purpose");
  }

  @RequestMapping("/refuse")
  void refuse(@RequestParam("do") List<String> todo, HttpServletResponse out) throws Exception {
    System.out.println(plain(todo));
    out.sendError(409);
  }

  /** Takes the place of Boot's page, which has a timestamp. */
  @RequestMapping(path = "/error", headers = "X-Number")
  String errorPage() {
    return plain(List.of("who", "task:who", "get", "task:get", "late:uri", "late:who"));
  }

  @RequestMapping("/callable")
  Callable<String> callable(@RequestParam("do") List<String> todo) {
    CompletableFuture<Boolean> returned = dispatchReturned;
    return () -> {
      returned.join();
      try {
        return completingTheRequest(todo);
      } finally {
        MDC.clear();
      }
    };
  }

  @RequestMapping("/future")
  CompletableFuture<String> future(@RequestParam("do") List<String> todo) {
    CompletableFuture<Boolean> returned = dispatchReturned;
    ServletRequestAttributes first = Steps.attributes();
    return CompletableFuture.supplyAsync(
        Steps.task(
            () -> {
              returned.join();
              if (!Shop.HAS_AMBIT) {
                RequestContextHolder.setRequestAttributes(
                    new ServletRequestAttributes(first.getRequest(), first.getResponse()));
              }
              return completingTheRequest(todo);
            }),
        steps.pool);
  }

  /** Without Ambit, nothing else saves or destroys the beans that asynchronous work used. */
  private String completingTheRequest(List<String> todo) {
    String result = plain(todo);
    if (!Shop.HAS_AMBIT) {
      Steps.attributes().requestCompleted();
    }
    return result;
  }
}

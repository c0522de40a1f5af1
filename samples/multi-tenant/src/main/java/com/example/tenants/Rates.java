package com.example.tenants;

import java.util.ArrayList;
import java.util.List;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** An exchange rate that is fetched once for everyone who is waiting for it. */
@Component
class Rates {
  interface Listener {
    void refreshed();
  }

  private final List<Listener> waiting = new ArrayList<>();

  synchronized void afterNextRefresh(Listener listener) {
    waiting.add(listener);
  }

  @Scheduled(fixedDelay = 50)
  void refresh() {
    List<Listener> due;
    synchronized (this) {
      due = List.copyOf(waiting);
      waiting.clear();
    }
    due.forEach(Listener::refreshed);
  }
}

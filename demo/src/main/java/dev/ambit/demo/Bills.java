package dev.ambit.demo;

import dev.ambit.Operation;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.eclipse.jetty.util.StringUtil;

/** Keeps the usage of the requests that took the most processor time. */
final class Bills implements Filter {
  private static final int KEPT = 5;

  private record Bill(String request, Operation.Usage usage) {}

  /** Costliest first. Guarded by this. */
  private final List<Bill> costliest = new ArrayList<>();

  @Override
  public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    Operation operation = Operation.getCurrent().orElseThrow();
    operation.whenEnded().thenRun(() -> add(new Bill(operation.name(), operation.usage())));
    chain.doFilter(request, response);
  }

  private synchronized void add(Bill bill) {
    costliest.add(bill);
    costliest.sort(Comparator.comparing((Bill each) -> each.usage.cpuTime()).reversed());
    if (costliest.size() > KEPT) {
      costliest.removeLast();
    }
  }

  synchronized String toHtmlRows() {
    StringBuilder rows = new StringBuilder();
    for (Bill bill : costliest) {
      rows.append(
          String.format(
              Locale.ROOT,
              "<tr><td>%s<td>%.1f ms<td>%,d KB<td>%d<td>%.1f ms\n",
              StringUtil.sanitizeXmlString(bill.request),
              bill.usage.cpuTime().toNanos() / 1e6,
              bill.usage.allocatedBytes() / 1024,
              bill.usage.tasks(),
              bill.usage.queuedTime().toNanos() / 1e6));
    }
    return rows.toString();
  }
}

package dev.ambit.conformance.servers;

import dev.ambit.conformance.harness.Catalogue;
import java.util.List;

/** A catalogue that is also played with the previous generation of each library of this package. */
interface OlderServers extends Catalogue {
  @Override
  default List<String> legs() {
    return List.of("older-servers");
  }
}

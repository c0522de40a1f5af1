package dev.ambit.agent.libraries;

import dev.ambit.agent.weave.Table;

/** HikariCP. Its connections serve everyone, so it opens, retires and closes them in the root. */
public final class HikariHooks extends Table {
  public HikariHooks() {
    in("com/zaxxer/hikari/pool/HikariPool")
        .method("createPoolEntry", "addBagItem", "fillPool", "closeConnection")
        .runInRoot();
  }
}

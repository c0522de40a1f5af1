package dev.ambit;

import java.lang.management.ManagementFactory;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import javax.management.InstanceAlreadyExistsException;
import javax.management.JMException;
import javax.management.ObjectName;

/** The MBean. Only this class uses {@code java.management}. */
final class OperationsBean implements OperationsMXBean {
  private static final String NAME = "dev.ambit:type=Operations";

  // Guarded by the class's lock.
  private static final Set<Object> USERS = new HashSet<>();

  private OperationsBean() {}

  static synchronized Registration register() {
    if (USERS.isEmpty()) {
      try {
        ManagementFactory.getPlatformMBeanServer()
            .registerMBean(new OperationsBean(), new ObjectName(NAME));
      } catch (InstanceAlreadyExistsException anotherCopy) {
        return () -> {};
      } catch (JMException e) {
        throw new IllegalStateException("Could not register " + NAME, e);
      }
    }
    Object user = new Object();
    USERS.add(user);
    return () -> unregister(user);
  }

  private static synchronized void unregister(Object user) {
    if (USERS.remove(user) && USERS.isEmpty()) {
      try {
        ManagementFactory.getPlatformMBeanServer().unregisterMBean(new ObjectName(NAME));
      } catch (JMException e) {
        throw new IllegalStateException("Could not unregister " + NAME, e);
      }
    }
  }

  @Override
  public long getStartedCount() {
    return Diagnostics.startedCount();
  }

  @Override
  public long getEndedCount() {
    return Diagnostics.endedCount();
  }

  @Override
  public List<Row> getLiveOperations() {
    return Diagnostics.liveOperations().stream().map(OperationsBean::row).toList();
  }

  private static Row row(Diagnostics.LiveOperation live) {
    return new Row(
        live.name(),
        live.age().toMillis(),
        live.state(),
        live.cancelled(),
        live.threads().stream().map(it -> ("#" + it.getId() + " " + it.getName()).strip()).toList(),
        live.holders(),
        live.tags());
  }
}

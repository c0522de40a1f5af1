package dev.ambit.engine.variables;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.engine.frames.ScopeState;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SlotTableTest {
  @ParameterizedTest
  @CsvSource({"2000, 1", "2048, 1", "2559, 1", "4096, 1", "1024, 64", "256, 1024"})
  void theSearchForAnUnsetVariableIsShort(int count, int distance) {
    ScopeState scope = ScopeState.create(null);
    List<Slot> set = new ArrayList<>();
    for (int i = 0; i < count * distance; i++) {
      Slot slot = new Slot(null);
      if (i % distance == 0) {
        slot.set(scope, slot);
        set.add(slot);
      }
    }

    Box[] table = scope.slots;
    long probes = 0;
    for (int home = 0; home < table.length; home++) {
      for (int i = 0; i < table.length && table[(home + i) % table.length] != null; i++) {
        probes++;
      }
    }
    assertThat(probes / table.length).isLessThan(16);
    assertThat(set).allMatch(slot -> slot.get(scope) == slot);
  }
}

package dev.ambit.libraries.trial.eighth;

import com.launchdarkly.sdk.server.Components;
import com.launchdarkly.sdk.server.LDClient;
import com.launchdarkly.sdk.server.LDConfig;
import com.launchdarkly.sdk.server.integrations.TestData;
import com.netflix.config.DynamicConfiguration;
import com.netflix.config.FixedDelayPollingScheduler;
import com.netflix.config.PollResult;
import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.libraries.Witness;
import dev.ambit.libraries.Witness.Sender;
import dev.ambit.libraries.trial.FirstUse;
import dev.openfeature.sdk.OpenFeatureAPI;
import dev.openfeature.sdk.ProviderEventDetails;
import dev.openfeature.sdk.providers.memory.InMemoryProvider;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;

/** Archaius, LaunchDarkly and OpenFeature. */
public final class FlagsCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add("Archaius polls a source", FirstUse.oneByOne(FlagsCatalogue::archaius));
    scenarios.add(
        "LaunchDarkly tells of a changed flag", FirstUse.queued(FlagsCatalogue::launchDarkly));
    scenarios.add(
        "OpenFeature tells an event handler", FirstUse.oneByOne(FlagsCatalogue::openFeature));
  }

  private static Sender archaius(Stage stage, Witness witness) {
    AtomicReference<String> setting = new AtomicReference<>("");
    var configuration =
        new DynamicConfiguration(
            (initial, checkPoint) ->
                PollResult.createFull(
                    Map.<String, Object>of("message", Objects.requireNonNull(setting.get()))),
            new FixedDelayPollingScheduler(10, 10, false));
    stage.atEnd(configuration::stopLoading);
    configuration.addConfigurationListener(
        event -> {
          if (!event.isBeforeUpdate()
              && event.getPropertyValue() instanceof String message
              && !message.isEmpty()) {
            witness.see(message);
          }
        });
    return setting::set;
  }

  private static Sender launchDarkly(Stage stage, Witness witness) {
    TestData flags = TestData.dataSource();
    LDConfig settings =
        new LDConfig.Builder()
            .dataSource(flags)
            .events(Components.noEvents())
            .diagnosticOptOut(true)
            .build();
    LDClient client = stage.closing(new LDClient("trial", settings));
    client.getFlagTracker().addFlagChangeListener(event -> witness.see(event.getKey()));
    return message -> flags.update(flags.flag(message).on(true));
  }

  private static Sender openFeature(Stage stage, Witness witness) {
    var provider = new InMemoryProvider(Map.of());
    OpenFeatureAPI api = OpenFeatureAPI.getInstance();
    api.setProviderAndWait(provider);
    stage.atEnd(api::shutdown);
    api.getClient().onProviderConfigurationChanged(event -> witness.see(event.getMessage()));
    return message ->
        provider.emitProviderConfigurationChanged(
            ProviderEventDetails.builder().message(message).build());
  }
}

package dev.ambit.libraries.trial.first;

import com.lmax.disruptor.BatchEventProcessorBuilder;
import com.lmax.disruptor.EventHandler;
import com.lmax.disruptor.RingBuffer;
import com.lmax.disruptor.dsl.Disruptor;
import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.libraries.Witness;
import dev.ambit.libraries.Witness.Sender;
import dev.ambit.libraries.trial.FirstUse;
import dev.ambit.libraries.trial.Flaky;
import dev.ambit.libraries.trial.OwnWork;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import net.engio.mbassy.bus.MBassador;
import net.engio.mbassy.listener.Handler;
import org.apache.camel.CamelContext;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.LambdaRouteBuilder;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;

/** The Disruptor, MBassador and Camel. */
public final class BusesCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "Disruptor handles events on its own thread",
        FirstUse.queued(
            (stage, witness) -> {
              Disruptor<AtomicReference<String>> disruptor =
                  new Disruptor<>(AtomicReference::new, 16, Thread::new);
              disruptor.handleEventsWith(handler(witness));
              stage.atEnd(disruptor::halt);
              return publisher(disruptor.start());
            }));
    scenarios.add(
        "Disruptor handles events in a pool's task",
        FirstUse.queued(
            (stage, witness) -> {
              RingBuffer<AtomicReference<String>> ring =
                  RingBuffer.createMultiProducer(AtomicReference::new, 16);
              var processor =
                  new BatchEventProcessorBuilder().build(ring, ring.newBarrier(), handler(witness));
              ring.addGatingSequences(processor.getSequence());
              stage.executor(Executors.newCachedThreadPool()).execute(processor);
              stage.atEnd(processor::halt);
              return publisher(ring);
            }));
    scenarios.add(
        "MBassador publishes asynchronously",
        FirstUse.queued(
            (stage, witness) -> {
              MBassador<String> bus =
                  new MBassador<>(error -> stage.check(false, error.toString()));
              stage.atEnd(bus::shutdown);
              bus.subscribe(stage.keep(new Listener(witness)));
              return bus::publishAsync;
            }));
    scenarios.add(
        "Camel consumes from SEDA",
        FirstUse.queued(
            (stage, witness) -> {
              ProducerTemplate camel =
                  camel(
                      stage,
                      routes ->
                          routes
                              .from("seda:in?pollTimeout=50")
                              .process(
                                  exchange -> witness.see(exchange.getIn().getBody(String.class))));
              return message -> camel.sendBody("seda:in", message);
            }));
    scenarios.add(
        "Camel redelivers in place, as the caller",
        OwnWork.onEachKindOfThread(
            stage -> {
              Supplier<ProducerTemplate> camel =
                  stage.lazy(
                      () ->
                          camel(
                              stage,
                              routes ->
                                  routes
                                      .from("direct:in")
                                      .errorHandler(
                                          routes
                                              .defaultErrorHandler()
                                              .maximumRedeliveries(2)
                                              .redeliveryDelay(5))
                                      .process(
                                          exchange ->
                                              exchange.getIn().getBody(Flaky.class).get())));
              return turn -> camel.get().sendBody("direct:in", new Flaky(turn));
            }));
  }

  private static EventHandler<AtomicReference<String>> handler(Witness witness) {
    return (event, sequence, endOfBatch) -> witness.see(event.get());
  }

  private static Sender publisher(RingBuffer<AtomicReference<String>> ring) {
    return message -> ring.publishEvent((event, sequence) -> event.set(message));
  }

  /** A listener, which the bus finds by reflection. */
  public record Listener(Witness witness) {
    @Handler
    public void on(String message) {
      witness.see(message);
    }
  }

  private static ProducerTemplate camel(Stage stage, LambdaRouteBuilder routes) throws Exception {
    CamelContext context = stage.closing(new DefaultCamelContext());
    RouteBuilder.addRoutes(context, routes);
    context.start();
    return context.createProducerTemplate();
  }
}

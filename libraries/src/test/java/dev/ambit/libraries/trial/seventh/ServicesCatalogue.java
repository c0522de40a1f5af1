package dev.ambit.libraries.trial.seventh;

import com.alibaba.nacos.common.notify.Event;
import com.alibaba.nacos.common.notify.NotifyCenter;
import com.alibaba.nacos.common.notify.listener.Subscriber;
import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetup;
import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Scenario.Script;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Waits;
import dev.ambit.libraries.Loopback;
import dev.ambit.libraries.Witness;
import dev.ambit.libraries.Witness.Sender;
import dev.ambit.libraries.trial.FirstUse;
import dev.ambit.libraries.trial.Peers;
import dev.ambit.testing.Jdk;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.event.ObservesAsync;
import java.util.List;
import java.util.function.Supplier;
import org.apache.dubbo.config.ApplicationConfig;
import org.apache.dubbo.config.ProtocolConfig;
import org.apache.dubbo.config.ReferenceConfig;
import org.apache.dubbo.config.RegistryConfig;
import org.apache.dubbo.config.ServiceConfig;
import org.apache.dubbo.config.bootstrap.DubboBootstrap;
import org.apache.dubbo.rpc.RpcContext;
import org.jboss.weld.environment.se.Weld;
import org.jboss.weld.environment.se.WeldContainer;
import org.kie.api.io.ResourceType;
import org.kie.api.runtime.KieSession;
import org.kie.internal.utils.KieHelper;
import org.simplejavamail.api.mailer.Mailer;
import org.simplejavamail.email.EmailBuilder;
import org.simplejavamail.mailer.MailerBuilder;

/** Drools, Dubbo, Nacos, Simple Java Mail and Weld. */
public final class ServicesCatalogue implements Catalogue {
  private static final String RULES =
      """
      global dev.ambit.libraries.Witness witness
      rule "See" when $message : String() then witness.see($message); end
      """;

  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "Drools fires rules until it is halted", FirstUse.together(ServicesCatalogue::drools));
    scenarios.add("Dubbo calls a service asynchronously, as the caller", ServicesCatalogue::dubbo);
    scenarios.add("Nacos tells a subscriber", FirstUse.queued(ServicesCatalogue::nacos));
    scenarios.add("Simple Java Mail completes the caller's stage", ServicesCatalogue::mail);
    scenarios.add("Weld tells an asynchronous observer, as the caller", ServicesCatalogue::weld);
  }

  @Override
  public List<String> jvmOptions(Jdk jdk) {
    return List.of(
        "-Ddubbo.application.logger=slf4j",
        "-Ddubbo.network.interface.ignored=.*",
        "-Ddubbo.meta.cache.filePath=target/dubbo",
        "-Ddubbo.mapping.cache.filePath=target/dubbo",
        "-DJM.LOG.PATH=target/nacos");
  }

  private static Sender drools(Stage stage, Witness witness) {
    KieSession session =
        new KieHelper().addContent(RULES, ResourceType.DRL).build().newKieSession();
    session.setGlobal("witness", witness);
    new Thread(session::fireUntilHalt).start();
    stage.atEnd(session::halt);
    return message -> session.submit(it -> it.insert(message));
  }

  /** What Dubbo exports. */
  public interface Greeter {
    String greet(String name);
  }

  private static Script dubbo(Stage stage) {
    Witness witness = new Witness(stage);
    Supplier<Greeter> greeter = stage.lazy(() -> greeter(stage, witness));
    Script call =
        turn -> {
          Probe probe = turn.probe();
          greeter.get().greet(witness.expect(turn));
          Waits.await(RpcContext.getServiceContext().getCompletableFuture().thenRun(probe));
        };
    return turn -> {
      call.play(turn);
      turn.asOther(call);
    };
  }

  private static Greeter greeter(Stage stage, Witness witness) {
    var application = new ApplicationConfig("trial");
    application.setQosEnable(false);
    application.setEnableFileCache(false);
    ServiceConfig<Greeter> service = new ServiceConfig<>();
    service.setInterface(Greeter.class);
    service.setScope("local");
    service.setRef(
        name -> {
          witness.see(name);
          return name;
        });
    ReferenceConfig<Greeter> reference = new ReferenceConfig<>();
    reference.setInterface(Greeter.class);
    reference.setScope("local");
    reference.setAsync(true);
    reference.setTimeout(Peers.PATIENCE_MILLIS);
    DubboBootstrap dubbo =
        DubboBootstrap.getInstance()
            .application(application)
            .registry(new RegistryConfig(RegistryConfig.NO_AVAILABLE))
            .protocol(new ProtocolConfig("injvm"))
            .service(service)
            .reference(reference)
            .start();
    stage.atEnd(dubbo::destroy);
    return reference.get();
  }

  private static final class Notice extends Event {
    private static final long serialVersionUID = 1;

    final String text;

    Notice(String text) {
      this.text = text;
    }
  }

  private static Sender nacos(Stage stage, Witness witness) {
    NotifyCenter.registerSubscriber(
        new Subscriber<Notice>() {
          @Override
          public void onEvent(Notice notice) {
            witness.see(notice.text);
          }

          @Override
          public Class<Notice> subscribeType() {
            return Notice.class;
          }
        });
    stage.atEnd(() -> NotifyCenter.deregisterPublisher(Notice.class));
    return message -> NotifyCenter.publishEvent(new Notice(message));
  }

  private static Script mail(Stage stage) {
    var server = new GreenMail(new ServerSetup(0, Loopback.HOST, ServerSetup.PROTOCOL_SMTP));
    server.start();
    stage.atEnd(server::stop);
    Supplier<Mailer> mailer =
        stage.lazy(
            () -> {
              Mailer made =
                  MailerBuilder.withSMTPServer(Loopback.HOST, server.getSmtp().getPort())
                      .async()
                      .buildMailer();
              stage.atEnd(() -> made.getOperationalConfig().getExecutorService().shutdown());
              return made;
            });
    Script send =
        turn -> {
          var email =
              EmailBuilder.startingBlank()
                  .from("ada@example.com")
                  .to("bo@example.com")
                  .withPlainText(turn.name());
          stage.keep(mailer.get().sendMail(email.buildEmail()).thenRun(turn.probe()));
        };
    return turn -> {
      send.play(turn);
      turn.asOther(send);
    };
  }

  /** What Weld makes and tells. */
  @Dependent
  public static class Observer {
    public void observe(@ObservesAsync Probe probe) {
      probe.run();
    }
  }

  private static Script weld(Stage stage) {
    Supplier<WeldContainer> container =
        stage.lazy(
            () ->
                stage.closing(
                    new Weld().disableDiscovery().addBeanClass(Observer.class).initialize()));
    return turn -> {
      Probe probe = turn.probe(2);
      Waits.await(
          container
              .get()
              .event()
              .select(Probe.class)
              .fireAsync(probe)
              .thenRun(probe)
              .toCompletableFuture());
    };
  }
}

package dev.ambit.samples.quarkus;

import dev.ambit.crowd.Crowd;
import dev.ambit.web.RequestInput;
import io.smallrye.common.annotation.RunOnVirtualThread;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import jakarta.ws.rs.FormParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.HeaderParam;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.time.Duration;
import org.jboss.resteasy.reactive.server.ServerRequestFilter;

/** Serves a crowd from each kind of endpoint, with and without a body. */
@Path("/users")
@Singleton
public class Users {
  private volatile Crowd crowd = new Crowd();

  /** Runs on the event loop, before the body is read. */
  @ServerRequestFilter(preMatching = true)
  void signIn() {
    RequestInput.getCurrent().header("User").ifPresent(crowd::signIn);
  }

  @GET
  @Path("blocking")
  public String blocking(@HeaderParam("User") String user) {
    return crowd.serve(user).join();
  }

  @POST
  @Path("blocking")
  public String blockingWithABody(String user) {
    return blocking(user);
  }

  @POST
  @Path("form")
  public String blockingWithAForm(@FormParam("user") String user) {
    return blocking(user);
  }

  @GET
  @Path("reactive")
  public Uni<String> reactive(@HeaderParam("User") String user) {
    return Uni.createFrom()
        .item(user)
        .onItem()
        .delayIt()
        .by(Duration.ofMillis(1))
        .chain(name -> Uni.createFrom().completionStage(crowd.serve(name)));
  }

  @POST
  @Path("reactive")
  public Uni<String> reactiveWithABody(String user) {
    return reactive(user);
  }

  @GET
  @Path("virtual")
  @RunOnVirtualThread
  public String virtual(@HeaderParam("User") String user) {
    if (!Thread.currentThread().isVirtual()) {
      throw new IllegalStateException("Quarkus has fallen back on a platform thread");
    }
    return blocking(user);
  }

  @POST
  @Path("virtual")
  @RunOnVirtualThread
  public String virtualWithABody(String user) {
    return virtual(user);
  }

  /** Reports on the latest crowd, and makes room for another. */
  @GET
  @Path("report")
  public String report() throws InterruptedException {
    Crowd served = crowd;
    crowd = new Crowd();
    return served.report().toString();
  }
}

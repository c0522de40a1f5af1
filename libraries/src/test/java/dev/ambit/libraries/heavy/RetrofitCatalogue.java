package dev.ambit.libraries.heavy;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.libraries.Loopback;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import okhttp3.OkHttpClient;
import okhttp3.ResponseBody;
import retrofit2.Call;
import retrofit2.Callback;
import retrofit2.Response;
import retrofit2.Retrofit;
import retrofit2.http.GET;

/** Retrofit, with one call at a time and an executor for callbacks. */
public final class RetrofitCatalogue implements Catalogue {
  interface Site {
    @GET("/")
    Call<ResponseBody> call();

    @GET("/moved")
    CompletableFuture<ResponseBody> future();
  }

  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "a callback and a stage",
        stage -> {
          String url = Loopback.webServer(stage);
          return Calls.overlapping(
              stage,
              () -> {
                OkHttpClient client = new OkHttpClient();
                client.dispatcher().setMaxRequests(1);
                Site site =
                    new Retrofit.Builder()
                        .baseUrl(url)
                        .client(client)
                        .callbackExecutor(stage.executor(Executors.newSingleThreadExecutor()))
                        .build()
                        .create(Site.class);
                return turn -> {
                  site.call().enqueue(new Answer(turn.probe()));
                  stage.keep(site.future().thenRun(turn.probe()));
                };
              });
        });
  }

  private record Answer(Probe probe) implements Callback<ResponseBody> {
    @Override
    public void onResponse(Call<ResponseBody> call, Response<ResponseBody> response) {
      probe.run();
    }

    @Override
    public void onFailure(Call<ResponseBody> call, Throwable failure) {}
  }
}

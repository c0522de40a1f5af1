package dev.ambit.libraries.trial.seventh;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Waits;
import dev.ambit.libraries.Loopback;
import dev.ambit.libraries.Witness;
import dev.ambit.libraries.Witness.Sender;
import dev.ambit.libraries.trial.FirstUse;
import io.socket.client.IO;
import java.net.URI;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.java_websocket.WebSocket;
import org.java_websocket.handshake.ClientHandshake;
import org.java_websocket.server.WebSocketServer;
import org.json.JSONObject;
import org.openqa.selenium.devtools.Command;
import org.openqa.selenium.devtools.Connection;
import org.openqa.selenium.devtools.Event;
import org.openqa.selenium.remote.http.ClientConfig;
import org.openqa.selenium.remote.http.HttpClient;

/** Selenium and Socket.IO's client. */
public final class BrowsersCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "Selenium tells a DevTools listener",
        FirstUse.oneByOne(BrowsersCatalogue::browser, BrowsersCatalogue::selenium));
    scenarios.add(
        "Socket.IO's client tells a listener",
        FirstUse.queued(BrowsersCatalogue::echo, BrowsersCatalogue::socketIo));
  }

  /** Returns the port of a browser that answers each command, and repeats it as an event. */
  private static int browser(Stage stage) {
    return webSockets(
        stage,
        client -> {},
        (client, text) -> {
          var command = new JSONObject(text);
          client.send(
              new JSONObject().put("id", command.remove("id")).put("result", Map.of()).toString());
          client.send("{\"method\":\"Trial.echo\",\"params\":" + command.get("params") + "}");
        });
  }

  private static Sender selenium(Stage stage, Witness witness, int port) {
    String address = Loopback.HOST + ":" + port;
    ClientConfig settings = ClientConfig.defaultConfig().baseUri(URI.create("http://" + address));
    Connection connection =
        stage.closing(
            new Connection(
                HttpClient.Factory.createDefault().createClient(settings),
                "ws://" + address + "/",
                settings));
    connection.addListener(
        new Event<Map<String, String>>("Trial.echo", json -> json.read(Map.class)),
        (sequence, event) -> event.values().forEach(witness::see));
    return message ->
        Waits.await(
            connection.send(null, new Command<Void>("Trial.echo", Map.of("text", message))));
  }

  /** Returns the port of a Socket.IO server that sends each event back. */
  private static int echo(Stage stage) {
    return webSockets(
        stage,
        client ->
            client.send(
                "0{\"sid\":\"trial\",\"upgrades\":[],\"pingInterval\":60000,\"pingTimeout\":60000}"),
        (client, packet) -> client.send(packet.equals("40") ? "40{\"sid\":\"trial\"}" : packet));
  }

  private static Sender socketIo(Stage stage, Witness witness, int port) {
    var socket =
        IO.socket(
            URI.create("http://" + Loopback.HOST + ":" + port),
            IO.Options.builder()
                .setTransports(new String[] {"websocket"})
                .setReconnection(false)
                .build());
    socket.on("trial", arguments -> witness.see((String) arguments[0]));
    socket.connect();
    stage.atEnd(socket::close);
    return message -> socket.emit("trial", message);
  }

  private static int webSockets(
      Stage stage, Consumer<WebSocket> greeting, BiConsumer<WebSocket, String> answer) {
    CompletableFuture<Integer> port = new CompletableFuture<>();
    var server =
        new WebSocketServer(Loopback.anyPort(), 1) {
          @Override
          public void onStart() {
            port.complete(getPort());
          }

          @Override
          public void onOpen(WebSocket client, ClientHandshake handshake) {
            greeting.accept(client);
          }

          @Override
          public void onMessage(WebSocket client, String text) {
            answer.accept(client, text);
          }

          @Override
          public void onClose(WebSocket client, int code, String reason, boolean remote) {}

          @Override
          public void onError(WebSocket client, Exception failure) {
            port.completeExceptionally(failure);
          }
        };
    server.start();
    stage.atEnd(server::stop);
    return Waits.await(port);
  }
}

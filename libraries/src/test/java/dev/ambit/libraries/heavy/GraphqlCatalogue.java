package dev.ambit.libraries.heavy;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import graphql.ExecutionInput;
import graphql.GraphQL;
import graphql.schema.DataFetchingEnvironment;
import graphql.schema.idl.RuntimeWiring;
import graphql.schema.idl.SchemaGenerator;
import graphql.schema.idl.SchemaParser;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.dataloader.DataLoaderFactory;
import org.dataloader.DataLoaderRegistry;

/** GraphQL Java, with a batch loader for each query. */
public final class GraphqlCatalogue implements Catalogue {
  private static final String SCHEMA =
      "type Query { item: Item } type Item { item: Item, name: String }";

  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "fetchers and a batch loader, whose first batch another operation completes",
        stage ->
            Calls.overlapping(
                stage,
                () -> {
                  GraphQL engine = engine();
                  return turn -> {
                    Probe probe = turn.probe(6);
                    CompletableFuture<String> answer = new CompletableFuture<>();
                    DataLoaderRegistry loaders =
                        new DataLoaderRegistry()
                            .register(
                                "items",
                                DataLoaderFactory.<String, String>newDataLoader(
                                    keys -> probe.pass(answer).thenApply(it -> keys)));
                    ExecutionInput query =
                        ExecutionInput.newExecutionInput("{ item { item { name } } }")
                            .dataLoaderRegistry(loaders)
                            .graphQLContext(Map.of(Probe.class, probe))
                            .build();
                    stage.keep(engine.executeAsync(query).thenRun(probe));
                    turn.asOther(other -> answer.complete("answer"));
                  };
                }));
  }

  private static GraphQL engine() {
    RuntimeWiring wiring =
        RuntimeWiring.newRuntimeWiring()
            .type("Query", it -> it.dataFetcher("item", GraphqlCatalogue::load))
            .type("Item", it -> it.defaultDataFetcher(GraphqlCatalogue::load))
            .build();
    return GraphQL.newGraphQL(
            new SchemaGenerator().makeExecutableSchema(new SchemaParser().parse(SCHEMA), wiring))
        .build();
  }

  private static CompletableFuture<String> load(DataFetchingEnvironment field) {
    Objects.requireNonNull(field.getGraphQlContext().<Probe>get(Probe.class)).run();
    return Objects.requireNonNull(field.<String, String>getDataLoader("items"))
        .load(field.getExecutionStepInfo().getPath().toString());
  }
}

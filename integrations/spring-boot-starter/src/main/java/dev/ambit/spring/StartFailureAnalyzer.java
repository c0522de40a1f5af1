package dev.ambit.spring;

import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Has Boot print a {@link StartFailure} and its remedy, in place of a stack trace. */
final class StartFailureAnalyzer extends AbstractFailureAnalyzer<StartFailure> {
  @Override
  protected FailureAnalysis analyze(Throwable failure, StartFailure cause) {
    return new FailureAnalysis(cause.getMessage(), cause.action, cause);
  }
}

/** An operation for each servlet request, and the request's input. */
module dev.ambit.web {
  requires transitive dev.ambit;
  requires static jakarta.servlet;
  requires static org.jspecify;

  exports dev.ambit.web;
}

/** An operation for each servlet request, and the request's input. */
module dev.ambit.web {
  requires transitive dev.ambit;
  requires static transitive jakarta.servlet;

  exports dev.ambit.web;
}

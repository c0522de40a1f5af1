package dev.ambit.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.Scope;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.context.support.GenericApplicationContext;

/** What Spring shares between requests belongs to the root. None of this needs the starter. */
class SharedWorkCases {
  private final Scope request = new Scope();

  record MadeIn(Scope scope) {
    MadeIn() {
      this(Scope.getCurrent());
    }
  }

  record Factory(boolean isSingleton) implements FactoryBean<MadeIn> {
    @Override
    public MadeIn getObject() {
      return new MadeIn();
    }

    @Override
    public Class<?> getObjectType() {
      return MadeIn.class;
    }
  }

  private Scope scopeOf(GenericApplicationContext context, String bean) {
    return request.call(
        () -> {
          Scope madeIn = context.getBean(bean, MadeIn.class).scope();
          assertThat(Scope.getCurrent()).isSameAs(request);
          return madeIn;
        });
  }

  @Test
  void singletonsAreMadeInTheRootAndPrototypesInTheCallersScope() {
    try (GenericApplicationContext context = new GenericApplicationContext()) {
      context.registerBean(
          "lazy", MadeIn.class, () -> new MadeIn(), bean -> bean.setLazyInit(true));
      context.registerBean(
          "each", MadeIn.class, () -> new MadeIn(), bean -> bean.setScope("prototype"));
      context.registerBean("sharedProduct", Factory.class, () -> new Factory(true));
      context.registerBean("eachProduct", Factory.class, () -> new Factory(false));
      context.refresh();

      assertThat(scopeOf(context, "lazy")).isSameAs(Scope.getRootScope());
      assertThat(scopeOf(context, "sharedProduct")).isSameAs(Scope.getRootScope());
      assertThat(scopeOf(context, "each")).isSameAs(request);
      assertThat(scopeOf(context, "eachProduct")).isSameAs(request);
    }
  }
}

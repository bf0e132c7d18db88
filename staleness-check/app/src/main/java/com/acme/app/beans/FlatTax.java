package com.acme.app.beans;

import org.springframework.stereotype.Component;

/** No code names this class: Spring finds it by scanning. */
@Component
class FlatTax implements Tax {
  @Override
  public String rate() {
    return "v1";
  }
}

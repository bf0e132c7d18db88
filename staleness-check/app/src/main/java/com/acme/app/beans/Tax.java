package com.acme.app.beans;

/** What the mapper knows of a bean. */
public interface Tax {
  String rate();
}

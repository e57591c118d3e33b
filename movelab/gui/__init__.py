"""The window. Worker processes import this package too, so it loads Qt only in its modules."""

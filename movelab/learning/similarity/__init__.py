"""Which segments are alike: all that the graph classifier works out before any label is given."""

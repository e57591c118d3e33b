"""Making suggestions and accepting them, for blocks, actions and events. See `retraining` first."""

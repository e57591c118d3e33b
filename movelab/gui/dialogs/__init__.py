"""Questions and reports. None blocks: each hands its answer to a callback."""

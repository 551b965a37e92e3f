"""The learned judge: which sentences bear on a promise, and whether they break it."""

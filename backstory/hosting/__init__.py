"""Running Backstory: the embedded database and the processes that `serve` looks after."""

BODY_SIZE = "backstory.body_size"  # the key in an ASGI scope; a request's headers may not give the size

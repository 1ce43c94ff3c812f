"""Holds things up, so that a test can look at the server while something waits."""

import threading
from contextlib import contextmanager

from django.db import connection

from memory.db.locks import declare_long_write
from memory.models import Bank


@contextmanager
def lock_held(bank_id, long=False):
    """Another thread has the bank's lock until the block ends."""
    taken, done = threading.Event(), threading.Event()

    def hold():
        with Bank.objects.locked(bank_id):
            if long:
                declare_long_write(bank_id)
            taken.set()
            done.wait()
        connection.close()

    (thread := threading.Thread(target=hold)).start()
    try:
        assert taken.wait(60)
        yield
    finally:
        done.set()
        thread.join()


class Pause:
    """Stops every call to a function, before or after it, until the block ends."""

    def __init__(self, function, after=False):
        self.function, self.after = function, after
        self.calls, self.over = [], threading.Event()

    def __call__(self, *args, **kwargs):
        result = self.function(*args, **kwargs) if self.after else None
        self.calls.append(args)
        assert self.over.wait(120)
        return result if self.after else self.function(*args, **kwargs)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.over.set()

"""The tests start hundreds of short Python processes. This saves each the sixth of its time that collecting takes."""

import atexit
import gc

gc.set_threshold(100_000)
atexit.register(gc.freeze)

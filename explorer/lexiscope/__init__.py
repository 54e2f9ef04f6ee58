"""The Lexiscope window and command line."""

import os
import sys

# `serial_blas` cannot reach macOS's Accelerate, which takes its limit only from here, before NumPy loads.
os.environ.setdefault("VECLIB_MAXIMUM_THREADS", "1")
# OpenBLAS's idle threads would spin for 2**28 cycles, at launch and after every product.
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")
# The GUI thread, and any that runs kernels, takes the GIL often and must not wait 5 ms for it each time.
# Windows rounds a wait under 1 ms down to none, and its threads would spin.
sys.setswitchinterval(0.001 if sys.platform == "win32" else 0.0001)

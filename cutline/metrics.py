from metrics import *  # noqa: F403  (a clone only: in a wheel, metrics/ itself has this name)

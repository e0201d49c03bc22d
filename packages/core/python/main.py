"""A worker of tsible's bridge. It answers requests on descriptor 3 by calling the installed ansible-core."""
import os
import sys

# The folder is on the path for this one import, so that it cannot hide a library from a plugin.
HERE = os.path.dirname(os.path.abspath(__file__))
sys.path.insert(0, HERE)
import tsible_bridge.server

sys.path[:] = [folder for folder in sys.path if folder != HERE]
tsible_bridge.server.serve()

"""The Python side of the bridge. Its other side is packages/core/src/bridge."""

"""Ways to reach the agent from outside.

The browser's `console/`, the MCP tools in `assistant.py` and the node in `ros2/` are each a thin
skin on a `Session`. `gymnasium_env.py` lets a policy step the loop in a planner's place.
"""

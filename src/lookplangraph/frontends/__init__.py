"""The ways in which people and programs reach the robot from outside.

The browser's `console/`, the tools in `mcp_server.py` and the node in `ros2/` each pass words to
`Session.say`, and show the events that follow. `cli/chat.py` does the same in a terminal, and
docs/running.md shows how to write another. `gymnasium_env.py` has no session: it lets a policy
take a planner's place in a simulated world.
"""

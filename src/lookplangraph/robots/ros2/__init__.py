"""A robot on ROS 2, described by one YAML file. See docs/ros.md. ROS is imported only when used.

Start at `ros_robot.py`, which joins the parts: `navigation.py` drives, `camera.py` looks,
`localisation.py` tracks the pose, and `clients.py` calls the owner's servers. They all share the
node in `ros_node.py`. `config.py` reads the file, and `diagnosis.py` is behind `robot check`.
"""

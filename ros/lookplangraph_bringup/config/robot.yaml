# A robot for `--robot ros2:robot.yaml`, with every key. The values that are set are the defaults,
# so with Nav2 and a camera an empty file will do.
format: 1
namespace: ""  # put before each name that does not start with a slash
use_sim_time: false
map_frame: map  # the frame of the scene's positions
base_frame: base_link
navigate: navigate_to_pose  # and compute_path_to_pose beside it
tf: tf  # and tf_static beside it; write /tf where robots in namespaces share one tree
stand_off: 0.8  # the least metres from an asset's position, where the map gives it no approach pose
tolerance: 1.0  # metres from a goal that count as arrived
timeout: 300  # seconds for one skill
patience: 10  # seconds for which a server, an answer or a frame is waited for
runs_whole_cycle: false  # true if turn_on returns only when an appliance has finished

# pose: amcl_pose  # PoseWithCovarianceStamped, PoseStamped or Odometry, to use in place of tf
# battery: battery_state  # a sensor_msgs/msg/BatteryState, or none; left out, that or battery
# holding: gripper/holding  # a std_msgs/msg/Bool: whether the hand is full

camera:  # Left out, it is found among the topics. `robot check` says which it is.
  # color: head/rgb/image_raw  # or its /compressed
  # depth: head/depth/image_raw  # aligned to the colour image; or none
  # info: head/rgb/camera_info  # left out, beside the colour topic
  # mount: {xyz: [0.1, 0, 1.2], rpy: [0, 0.5, 0]}  # as in a URDF; used where tf lacks the camera
  reliable: false  # true asks for every frame, in place of sensor-data QoS
  max_skew: 0.1  # the most seconds between a colour frame and its depth

# skills:
#   pick_up: arm/skill  # a lookplangraph_interfaces/action/Skill
#   put_on: arm/skill
#   look: head/skill  # aims the camera, before each picture
#   charge: base/skill  # plugs in, at the dock
#   undock: base/skill  # leaves the dock, before the next drive
#   turn_on: {service: "{id}/on"}  # a std_srvs/srv/Trigger for each thing, such as lamp_1/on

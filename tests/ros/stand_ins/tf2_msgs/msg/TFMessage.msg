# A stand-in, with the one field of the real message.
geometry_msgs/TransformStamped[] transforms

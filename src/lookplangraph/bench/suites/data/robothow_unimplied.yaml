# Model-labelled: the RobotHow programs whose title and description do not imply their goal.
# The labels come from reading the words beside the goal, and never from a planner's output.
format: 1
unimplied:
  needs a change that the words do not ask for: [
    "197_2", "288_2", "305_2", "320_2", "32_1", "341_1", "363_1", "378_1", "431_1", "519_1",
    "538_1", "567_2", "650_1", "650_2", "670_2", "746_1", "810_2", "896_2", "988_1"]
  names another object, place or state than the words do: [
    "151_2", "162_2", "306_2", "389_2", "391_1", "392_2", "393_2", "432_1", "473_1", "475_1",
    "627_2", "695_2", "788_2", "78_1", "804_1", "806_2", "835_2", "893_2", "957_2"]
  records washing or brushing as a placement: [
    "1021_1", "397_1", "491_2", "553_2", "562_1", "594_2", "750_2"]
  is only a door left open or something left in hand: [
    "1045_2", "186_1", "524_1", "528_1", "609_2", "621_2", "635_1", "772_1"]

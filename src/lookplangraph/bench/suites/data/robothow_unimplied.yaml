# Model-labelled: the RobotHow programs whose title and description do not imply their goal.
# That is so where a plan that does just what the words say, on a natural reading, fails strictly.
# The labels come from reading the words beside the goal and the start graph, and never from a
# planner's output.
format: 1
unimplied:
  needs a change that the words do not ask for: [
    "197_2", "288_2", "305_2", "320_2", "32_1", "341_1", "363_1", "378_1", "431_1", "519_1",
    "538_1", "567_2", "650_1", "650_2", "670_2", "746_1", "810_2", "896_2", "988_1",
    "120_1", "311_1", "443_2", "715_2", "755_2", "812_1", "837_2"]
  names another object, place or state than the words do: [
    "151_2", "162_2", "306_2", "389_2", "391_1", "392_2", "393_2", "432_1", "473_1", "475_1",
    "627_2", "695_2", "788_2", "78_1", "804_1", "806_2", "835_2", "893_2", "957_2",
    "419_2", "488_2", "589_1", "647_2", "878_2"]
  records washing or brushing as a placement: [
    "1021_1", "397_1", "491_2", "553_2", "562_1", "594_2", "750_2"]
  is only a door left open or something left in hand: [
    "1045_2", "186_1", "524_1", "528_1", "609_2", "621_2", "635_1", "772_1"]
  lacks a change that the words ask for: [
    "122_2", "174_1", "194_1", "349_1", "366_1", "455_2", "468_2", "503_2", "520_2", "568_1",
    "585_1", "788_1", "850_2", "897_2"]
  holds only some of a group that the words name, such as the dishes: [
    "1004_2", "119_1", "152_2", "190_1", "203_1", "245_2", "27_2", "298_2", "327_2", "446_2",
    "487_1", "765_1", "826_1", "897_1", "8_1", "911_1"]

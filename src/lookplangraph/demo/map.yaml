# What the robot believes. Since it was made, the milk has been moved and a camera left out.
format: 1
agent: {at: hall}
user: {at: sofa}
places:
  - {id: hall, connects: [kitchen, living_room]}
  - {id: kitchen, connects: [living_room]}
  - {id: living_room}
assets:
  - {id: shelf, place: hall}
  - {id: fridge, place: kitchen}
  - {id: microwave, place: kitchen}
  - {id: counter, place: kitchen}
  - {id: dining_table, place: kitchen}
  - {id: sofa, place: living_room}
  - {id: coffee_table, place: living_room}
  - {id: desk, place: living_room}
objects:
  - {id: milk_1, ontop: counter}
  - {id: hot_dog_1, ontop: counter}
  - {id: teapot_1, ontop: counter}
  - {id: cake_1, inside: fridge}
  - {id: hamburger_1, ontop: dining_table}
  - {id: bowl_1, ontop: dining_table}
  - {id: apple_1, inside: bowl_1}
  - {id: teddy_bear_1, ontop: sofa}
  - {id: cup_1, ontop: coffee_table}
  - {id: laptop_1, ontop: desk}
  - {id: potted_plant_1, ontop: shelf}

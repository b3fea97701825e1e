# The map for toy_robot.py. The mug has been moved since it was made.
format: 1
agent: {at: hall}
user: {at: table}
places:
  - {id: hall, connects: [kitchen, study], position: [0, 0]}
  - {id: kitchen, connects: [study], position: [4, 0]}
  - {id: study, position: [2, 3]}
assets:
  - {id: table, place: kitchen, position: [4.5, 1.0, 0.7], yaw: 1.57}
  - {id: cupboard, place: kitchen, can: [contain, open], position: [5.5, -1.0, 0.5]}
  - {id: desk, place: study, position: [2.0, 4.0, 0.7]}
objects:
  - {id: apple_1, ontop: table}
  - {id: mug_1, ontop: table}
  - {id: plate_1, inside: cupboard}
  - {id: book_1, ontop: desk}

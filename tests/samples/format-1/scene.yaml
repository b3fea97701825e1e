format: 1
agent: {at: hall, holding: pen_1}
user: {at: table_1}
places:
  - {id: hall, connects: [kitchen]}
  - {id: kitchen}
assets:
  - {id: cold_store, class: fridge, place: kitchen, can: [contain, open, cool], states: [closed]}
  - {id: table_1, place: kitchen, position: [2.0, 1.5, 0.0], yaw: 1.57, source_id: O(7)}
objects:
  - {id: bowl_1, ontop: table_1}
  - {id: apple_1, inside: bowl_1, attributes: [red]}
  - {id: pen_1}
  - {id: keys_1}

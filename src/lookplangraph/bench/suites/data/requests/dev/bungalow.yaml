# Model-written.
# A retired couple's bungalow.
format: 1
agent: {at: hall}
user: {at: side_table}
places:
  - {id: hall, connects: [lounge, kitchen, bedroom, bathroom]}
  - {id: lounge, connects: [conservatory]}
  - {id: kitchen}
  - {id: bedroom}
  - {id: bathroom}
  - {id: conservatory}
assets:
  - {id: side_table, place: lounge, can: [support]}
  - {id: sofa, place: lounge, can: [support]}
  - {id: bookcase, place: lounge, can: [support]}
  - {id: television, place: lounge, can: [switch], states: [turned_on]}
  - {id: reading_lamp, place: lounge, can: [switch], states: [turned_off]}
  - {id: electric_heater, place: lounge, can: [switch], states: [turned_off]}
  - {id: hall_table, place: hall, can: [support]}
  - {id: coat_cupboard, place: hall, can: [contain, open], states: [open]}
  - {id: kitchen_table, place: kitchen, can: [support]}
  - {id: fridge, place: kitchen, can: [contain, open, cool], states: [closed]}
  - {id: microwave, place: kitchen, can: [contain, open, switch, heat], states: [closed, turned_off]}
  - {id: dishwasher, place: kitchen, can: [contain, open, switch, wash], states: [closed, turned_off]}
  - {id: larder, place: kitchen, can: [contain, open], states: [closed]}
  - {id: bin, place: kitchen, can: [contain]}
  - {id: bed, place: bedroom, can: [support]}
  - {id: bedside_table_1, place: bedroom, can: [support], attributes: [Maureen]}
  - {id: bedside_table_2, place: bedroom, can: [support], attributes: [Derek]}
  - {id: wardrobe, place: bedroom, can: [contain, open], states: [closed]}
  - {id: medicine_cabinet, place: bathroom, can: [contain, open], states: [closed]}
  - {id: laundry_basket, place: bathroom, can: [contain]}
  - {id: plant_stand, place: conservatory, can: [support]}
  - {id: window, place: conservatory, can: [open], states: [open]}
objects:
  - {id: reading_glasses_1, ontop: bedside_table_1, attributes: [Maureen]}
  - {id: reading_glasses_2, ontop: kitchen_table, attributes: [Derek]}
  - {id: hearing_aid, ontop: bedside_table_2, attributes: [Derek]}
  - {id: walking_stick, inside: coat_cupboard}
  - {id: remote_control, ontop: sofa}
  - {id: newspaper, ontop: hall_table}
  - {id: letter, ontop: hall_table}
  - {id: house_keys, ontop: kitchen_table}
  - {id: cardigan_1, ontop: sofa, attributes: [blue]}
  - {id: cardigan_2, inside: wardrobe, attributes: [cream]}
  - {id: blanket, ontop: bed, attributes: [tartan]}
  - {id: towel, ontop: bed, states: [dirty]}
  - {id: book_1, ontop: side_table, attributes: [crossword]}
  - {id: book_2, ontop: plant_stand, attributes: [birds]}
  - {id: photo_album, ontop: bookcase}
  - {id: knitting, ontop: sofa}
  - {id: aspirin_1, inside: medicine_cabinet, attributes: [75 mg]}
  - {id: aspirin_2, inside: medicine_cabinet, attributes: [300 mg]}
  - {id: eye_drops, ontop: side_table}
  - {id: teacup_1, ontop: side_table, can: [contain], states: [dirty]}
  - {id: teacup_2, ontop: plant_stand, can: [contain], states: [dirty]}
  - {id: plate, ontop: kitchen_table, can: [support], states: [clean]}
  - {id: milk, ontop: kitchen_table}
  - {id: rice_pudding, inside: fridge, states: [cold]}
  - {id: shepherds_pie, inside: fridge, states: [cold]}
  - {id: biscuit_tin, inside: larder, can: [contain, open], states: [closed]}
  - {id: marmalade, ontop: kitchen_table}
  - {id: fruit_bowl, ontop: kitchen_table, can: [contain]}
  - {id: pear_1, inside: fruit_bowl}
  - {id: pear_2, inside: fruit_bowl}
  - {id: pear_3, inside: fruit_bowl}
  - {id: banana, inside: fruit_bowl, attributes: [mouldy]}
  - {id: radio, ontop: plant_stand, can: [switch], states: [turned_on]}
  - {id: secateurs, ontop: plant_stand}

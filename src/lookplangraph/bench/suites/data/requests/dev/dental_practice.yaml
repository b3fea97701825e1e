# Model-written.
# A dental practice.
format: 1
agent: {at: corridor}
user: {at: reception_desk}
places:
  - {id: corridor, connects: [reception, surgery_1, surgery_2, decontamination_room, staff_room]}
  - {id: reception, connects: [waiting_room]}
  - {id: waiting_room}
  - {id: surgery_1}
  - {id: surgery_2}
  - {id: decontamination_room}
  - {id: staff_room}
assets:
  - {id: reception_desk, place: reception, can: [support]}
  - {id: filing_cabinet, place: reception, can: [contain, open], states: [closed]}
  - {id: printer, place: reception, can: [support, switch], states: [turned_on]}
  - {id: coffee_table, place: waiting_room, can: [support]}
  - {id: toy_box, place: waiting_room, can: [contain]}
  - {id: television, place: waiting_room, can: [switch], states: [turned_on]}
  - {id: worktop_1, place: surgery_1, can: [support]}
  - {id: drawer_1, place: surgery_1, can: [contain, open], states: [open]}
  - {id: lamp_1, place: surgery_1, can: [switch], states: [turned_off]}
  - {id: worktop_2, place: surgery_2, can: [support]}
  - {id: lamp_2, place: surgery_2, can: [switch], states: [turned_on]}
  - {id: clinical_waste_bin, place: surgery_2, can: [contain]}
  - {id: autoclave, place: decontamination_room, can: [contain, open, switch, wash], states: [closed, turned_off]}
  - {id: sink, place: decontamination_room, can: [contain]}
  - {id: supply_cupboard, place: corridor, can: [contain, open], states: [closed]}
  - {id: lost_property_box, place: corridor, can: [contain]}
  - {id: fridge, place: staff_room, can: [contain, open, cool], states: [closed]}
  - {id: microwave, place: staff_room, can: [contain, open, switch, heat], states: [closed, turned_off]}
  - {id: staff_table, place: staff_room, can: [support]}
  - {id: recycling_bin, place: staff_room, can: [contain]}
objects:
  - {id: patient_file_1, inside: filing_cabinet, attributes: [Mrs Okafor]}
  - {id: patient_file_2, ontop: worktop_2, attributes: [Mr Brennan]}
  - {id: clipboard, ontop: coffee_table}
  - {id: card_reader, ontop: worktop_1}
  - {id: stapler, ontop: printer}
  - {id: magazine_1, ontop: coffee_table, attributes: [gardening]}
  - {id: magazine_2, ontop: staff_table, attributes: [cars]}
  - {id: teddy_bear, ontop: coffee_table}
  - {id: umbrella, ontop: coffee_table, attributes: [green]}
  - {id: glove_box_1, inside: supply_cupboard, attributes: [small, nitrile]}
  - {id: glove_box_2, inside: supply_cupboard, attributes: [large, nitrile]}
  - {id: face_mask_1, inside: supply_cupboard}
  - {id: face_mask_2, inside: supply_cupboard}
  - {id: face_mask_3, inside: supply_cupboard}
  - {id: toothbrush_1, inside: supply_cupboard, attributes: [pink, child]}
  - {id: toothbrush_2, inside: supply_cupboard, attributes: [blue, adult]}
  - {id: mouthwash_1, inside: supply_cupboard, attributes: [500 ml]}
  - {id: mouthwash_2, ontop: worktop_2, attributes: [250 ml]}
  - {id: dental_mirror_1, ontop: worktop_2, states: [dirty]}
  - {id: dental_mirror_2, inside: drawer_1, states: [clean]}
  - {id: scaler, inside: sink, states: [dirty]}
  - {id: forceps, inside: sink, states: [dirty]}
  - {id: gauze, ontop: worktop_2, attributes: [used]}
  - {id: anaesthetic_cartridge, inside: drawer_1, attributes: [lidocaine, 2%]}
  - {id: curing_light, ontop: worktop_1, can: [switch], states: [turned_off]}
  - {id: sticker_sheet, inside: drawer_1}
  - {id: ice_pack, inside: fridge, states: [cold]}
  - {id: whitening_gel, ontop: reception_desk}
  - {id: soup, inside: fridge, states: [cold], attributes: [Priya]}
  - {id: mug_1, ontop: staff_table, can: [contain], attributes: [yellow, Priya]}
  - {id: mug_2, ontop: reception_desk, can: [contain], attributes: [white, Dr Haddad]}
  - {id: plastic_bottle, ontop: coffee_table, attributes: [empty]}

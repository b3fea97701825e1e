# Model-written.
# A theatre's backstage.
format: 1
agent: {at: backstage_corridor}
user: {at: prompt_desk}
places:
  - {id: backstage_corridor, connects: [wings, dressing_room_1, dressing_room_2, green_room, workshop]}
  - {id: wings, connects: [stage]}
  - {id: stage}
  - {id: dressing_room_1}
  - {id: dressing_room_2}
  - {id: green_room}
  - {id: workshop}
assets:
  - {id: prompt_desk, place: wings, can: [support]}
  - {id: props_table, place: wings, can: [support]}
  - {id: fog_machine, place: wings, can: [switch], states: [turned_on]}
  - {id: work_light, place: wings, can: [switch], states: [turned_off]}
  - {id: throne, place: stage, can: [support]}
  - {id: banquet_table, place: stage, can: [support]}
  - {id: ghost_light, place: stage, can: [switch], states: [turned_off]}
  - {id: dressing_table_1, place: dressing_room_1, can: [support]}
  - {id: mirror_light, place: dressing_room_1, can: [switch], states: [turned_on]}
  - {id: dressing_table_2, place: dressing_room_2, can: [support]}
  - {id: costume_rail, place: backstage_corridor, can: [support]}
  - {id: washing_machine, place: backstage_corridor, can: [contain, open, switch, wash], states: [closed, turned_off]}
  - {id: sofa, place: green_room, can: [support]}
  - {id: fridge, place: green_room, can: [contain, open, cool], states: [closed]}
  - {id: microwave, place: green_room, can: [contain, open, switch, heat], states: [closed, turned_off]}
  - {id: bin, place: green_room, can: [contain]}
  - {id: workbench, place: workshop, can: [support]}
  - {id: props_trunk, place: workshop, can: [contain, open], states: [open]}
  - {id: weapons_cabinet, place: workshop, can: [contain, open], states: [closed]}
  - {id: flight_case, place: workshop, can: [contain, open], states: [closed]}
objects:
  - {id: crown, ontop: dressing_table_1, attributes: [gold]}
  - {id: sword, ontop: banquet_table}
  - {id: dagger, inside: weapons_cabinet}
  - {id: goblet_1, ontop: props_table, can: [contain], attributes: [silver]}
  - {id: goblet_2, ontop: props_table, can: [contain], attributes: [silver]}
  - {id: goblet_3, inside: props_trunk, can: [contain], attributes: [wooden]}
  - {id: candlestick_1, inside: props_trunk}
  - {id: candlestick_2, inside: props_trunk}
  - {id: candlestick_3, inside: props_trunk}
  - {id: skull, ontop: sofa}
  - {id: lantern, ontop: props_table, can: [switch], states: [turned_on]}
  - {id: letter, ontop: throne}
  - {id: cloak_1, ontop: sofa, attributes: [red, velvet]}
  - {id: cloak_2, ontop: costume_rail, attributes: [black]}
  - {id: shirt, ontop: dressing_table_2, states: [dirty], attributes: [white]}
  - {id: wig_1, ontop: dressing_table_2, attributes: [blonde]}
  - {id: wig_2, ontop: workbench, attributes: [grey]}
  - {id: boots_1, ontop: costume_rail, attributes: [size 9]}
  - {id: boots_2, inside: props_trunk, attributes: [size 11]}
  - {id: script_1, ontop: sofa, attributes: [Imogen]}
  - {id: script_2, ontop: dressing_table_2, attributes: [Tariq]}
  - {id: radio_mic_1, ontop: dressing_table_1, can: [switch], states: [turned_on]}
  - {id: radio_mic_2, inside: flight_case, can: [switch], states: [turned_off]}
  - {id: radio_mic_3, ontop: prompt_desk, can: [switch], states: [turned_off]}
  - {id: headset, ontop: workbench}
  - {id: gaffer_tape, ontop: workbench}
  - {id: torch, ontop: workbench, can: [switch], states: [turned_off]}
  - {id: sewing_kit, ontop: dressing_table_2}
  - {id: hairspray, ontop: dressing_table_1}
  - {id: bouquet, ontop: prompt_desk}
  - {id: water_bottle, inside: fridge, states: [cold]}
  - {id: noodles, inside: fridge, states: [cold]}
  - {id: pizza_box, ontop: sofa, attributes: [empty]}

# Model-written.
# A sailing club.
format: 1
agent: {at: clubroom}
user: {at: race_desk}
places:
  - {id: clubroom, connects: [race_office, galley, changing_room, boat_park]}
  - {id: race_office}
  - {id: galley}
  - {id: changing_room}
  - {id: boat_park, connects: [boat_shed, pontoon]}
  - {id: boat_shed}
  - {id: pontoon}
assets:
  - {id: race_desk, place: race_office, can: [support]}
  - {id: key_cabinet, place: race_office, can: [contain, open], states: [open]}
  - {id: charging_shelf, place: race_office, can: [support]}
  - {id: bar, place: clubroom, can: [support]}
  - {id: trophy_cabinet, place: clubroom, can: [contain, open], states: [closed]}
  - {id: fan_heater, place: clubroom, can: [switch], states: [turned_on]}
  - {id: galley_counter, place: galley, can: [support]}
  - {id: fridge, place: galley, can: [contain, open, cool], states: [closed]}
  - {id: oven, place: galley, can: [contain, open, switch, heat], states: [closed, turned_off]}
  - {id: dishwasher, place: galley, can: [contain, open, switch, wash], states: [closed, turned_off]}
  - {id: tea_urn, place: galley, can: [switch], states: [turned_off]}
  - {id: bench, place: changing_room, can: [support]}
  - {id: drying_rack, place: changing_room, can: [support]}
  - {id: locker_1, place: changing_room, can: [contain, open], states: [closed]}
  - {id: locker_2, place: changing_room, can: [contain, open], states: [open]}
  - {id: sail_rack, place: boat_shed, can: [support]}
  - {id: workbench, place: boat_shed, can: [support]}
  - {id: kit_bin, place: boat_shed, can: [contain]}
  - {id: skip, place: boat_park, can: [contain]}
  - {id: floodlight, place: boat_park, can: [switch], states: [turned_on]}
  - {id: safety_boat, place: pontoon, can: [contain]}
objects:
  - {id: life_jacket_1, inside: kit_bin, attributes: [small, orange]}
  - {id: life_jacket_2, ontop: bench, attributes: [large, red]}
  - {id: wetsuit_1, ontop: bench, attributes: [Freya, wet]}
  - {id: wetsuit_2, inside: locker_1, attributes: [Callum]}
  - {id: towel, inside: locker_2}
  - {id: vhf_radio_1, ontop: charging_shelf, can: [switch], states: [turned_off]}
  - {id: vhf_radio_2, inside: safety_boat, can: [switch], states: [turned_on]}
  - {id: boat_key, ontop: bar}
  - {id: binoculars, ontop: bar}
  - {id: stopwatch, inside: locker_1}
  - {id: air_horn, ontop: workbench}
  - {id: flag_1, ontop: sail_rack, attributes: [blue]}
  - {id: flag_2, ontop: sail_rack, attributes: [yellow]}
  - {id: trophy, ontop: bar}
  - {id: rope_1, ontop: workbench, attributes: [10 m]}
  - {id: rope_2, inside: kit_bin, attributes: [25 m]}
  - {id: shackle_1, ontop: workbench}
  - {id: shackle_2, ontop: workbench}
  - {id: shackle_3, ontop: workbench}
  - {id: shackle_4, ontop: workbench}
  - {id: toolbox, ontop: workbench, can: [contain, open], states: [closed]}
  - {id: screwdriver, inside: toolbox}
  - {id: jib, ontop: bench}
  - {id: paddle_1, inside: kit_bin, attributes: [wooden]}
  - {id: paddle_2, ontop: workbench, attributes: [broken]}
  - {id: bailer, inside: kit_bin}
  - {id: first_aid_kit, ontop: galley_counter}
  - {id: sun_cream, inside: locker_2}
  - {id: pasty, inside: fridge, states: [cold]}
  - {id: lemonade, ontop: galley_counter}
  - {id: mug_1, ontop: race_desk, can: [contain], states: [dirty]}
  - {id: mug_2, ontop: bar, can: [contain], states: [dirty]}
  - {id: mug_3, ontop: galley_counter, can: [contain], states: [clean]}

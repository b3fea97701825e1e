# Model-written.
# A fire station.
format: 1
agent: {at: corridor}
user: {at: watch_desk}
places:
  - {id: corridor, connects: [watch_room, appliance_bay, kit_room, mess, gym, dormitory]}
  - {id: watch_room}
  - {id: appliance_bay}
  - {id: kit_room}
  - {id: mess}
  - {id: gym}
  - {id: dormitory}
assets:
  - {id: watch_desk, place: watch_room, can: [support]}
  - {id: charging_dock, place: watch_room, can: [support]}
  - {id: filing_cabinet, place: watch_room, can: [contain, open], states: [closed]}
  - {id: fire_engine_1, place: appliance_bay, can: [contain]}
  - {id: fire_engine_2, place: appliance_bay, can: [contain]}
  - {id: hose_rack, place: appliance_bay, can: [support]}
  - {id: extractor_fan, place: appliance_bay, can: [switch], states: [turned_off]}
  - {id: workbench, place: appliance_bay, can: [support]}
  - {id: kit_shelf, place: kit_room, can: [support]}
  - {id: washing_machine, place: kit_room, can: [contain, open, switch, wash], states: [closed, turned_off]}
  - {id: compressor, place: kit_room, can: [switch], states: [turned_on]}
  - {id: equipment_locker, place: kit_room, can: [contain, open], states: [open]}
  - {id: mess_table, place: mess, can: [support]}
  - {id: fridge, place: mess, can: [contain, open, cool], states: [closed]}
  - {id: microwave, place: mess, can: [contain, open, switch, heat], states: [closed, turned_off]}
  - {id: dishwasher, place: mess, can: [contain, open, switch, wash], states: [closed, turned_off]}
  - {id: bin, place: mess, can: [contain]}
  - {id: television, place: mess, can: [switch], states: [turned_on]}
  - {id: treadmill, place: gym, can: [switch], states: [turned_on]}
  - {id: weights_rack, place: gym, can: [support]}
  - {id: bunk, place: dormitory, can: [support]}
  - {id: ceiling_light, place: dormitory, can: [switch], states: [turned_on]}
objects:
  - {id: helmet_1, ontop: mess_table, attributes: [yellow, Novak]}
  - {id: helmet_2, ontop: kit_shelf, attributes: [white, Adeyemi]}
  - {id: tunic, ontop: workbench, states: [dirty]}
  - {id: gloves, ontop: bunk, attributes: [leather]}
  - {id: hose_1, ontop: hose_rack, attributes: [45 mm]}
  - {id: hose_2, ontop: hose_rack, attributes: [70 mm]}
  - {id: air_cylinder_1, ontop: kit_shelf, attributes: [full]}
  - {id: air_cylinder_2, ontop: kit_shelf, attributes: [full]}
  - {id: air_cylinder_3, inside: fire_engine_1, attributes: [empty]}
  - {id: extinguisher_1, inside: equipment_locker, attributes: [foam, 6 litre]}
  - {id: extinguisher_2, inside: equipment_locker, attributes: [CO2, 2 kg]}
  - {id: radio_1, ontop: charging_dock, can: [switch], states: [turned_off]}
  - {id: radio_2, ontop: mess_table, can: [switch], states: [turned_on]}
  - {id: thermal_camera, inside: fire_engine_2, can: [switch], states: [turned_off]}
  - {id: axe, ontop: workbench}
  - {id: bolt_cutters, inside: equipment_locker}
  - {id: defibrillator, ontop: workbench}
  - {id: smoke_alarm_1, inside: equipment_locker}
  - {id: smoke_alarm_2, inside: equipment_locker}
  - {id: smoke_alarm_3, inside: equipment_locker}
  - {id: traffic_cone, ontop: workbench}
  - {id: logbook, inside: fire_engine_1}
  - {id: rota, ontop: watch_desk}
  - {id: pen, ontop: mess_table}
  - {id: phone_charger, ontop: bunk}
  - {id: dumbbell_1, ontop: workbench, attributes: [10 kg]}
  - {id: dumbbell_2, ontop: weights_rack, attributes: [20 kg]}
  - {id: chilli, inside: fridge, states: [cold]}
  - {id: butter, ontop: mess_table}
  - {id: plate, ontop: mess_table, can: [support], states: [dirty]}
  - {id: mug, ontop: watch_desk, can: [contain], states: [dirty]}
  - {id: crisp_packet, ontop: bunk, attributes: [empty]}
